// Nothing else runs until a callback returns, and this one never does.
setTimeout(function stuck() {
  console.log('stuck from here on');
  setTimeout(console.log, 1, 'timeout');
  setImmediate(console.log, 'immediate');
  for (;;);
});
