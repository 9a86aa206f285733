// After the timers phase, the check phase comes before the next timers phase.
setTimeout(function outer() {
  console.log('外层: the outer timer');
  setTimeout(console.log, 0, 'the inner timer');
  setImmediate(console.log, 'the immediate');
});
