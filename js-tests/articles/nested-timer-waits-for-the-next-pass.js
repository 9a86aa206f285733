// A pass reads the clock once, so a timer set during it waits, however overdue it has become.
setTimeout(function slow() {
  console.log('slow timer');
  setTimeout(console.log, 1, 'overdue timer');
  const until = Date.now() + 20;
  while (Date.now() < until);
  setImmediate(console.log, 'immediate');
});
