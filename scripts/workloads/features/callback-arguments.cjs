// Timers, immediates and ticks that carry arguments.
let sum = 0;
const add = (a, b) => { sum += a + b.length; };
for (let i = 0; i < 3e5; i++) {
  setTimeout(add, 1, i, 'timer');
  setImmediate(add, i, 'immediate');
  process.nextTick(add, i, 'tick');
}
process.on('exit', () => console.log(sum));
