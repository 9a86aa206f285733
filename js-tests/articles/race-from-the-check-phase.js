// From an immediate, the next timers phase comes before the next check phase, so it is a race too.
setImmediate(() => {
  setTimeout(console.log, 1, 'timeout');
  setImmediate(console.log, 'immediate');
});
