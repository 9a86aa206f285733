// One late pass finds all three timers due, and runs ticks between timers and between lists.
function start(name, delay) {
  setTimeout(() => {
    console.log(name);
    process.nextTick(console.log, `tick of ${name}`);
  }, delay);
}
start('B', 50);
start('A', 100);
start('C', 100);
setImmediate(() => {
  const until = Date.now() + 200;
  while (Date.now() < until);
});
