// A source that answers at once causes a 'readable' event for each chunk, in order with other ticks.
const { Readable } = require('node:stream');

let [next, events] = [0, 0];
const source = new Readable({
  objectMode: true,
  highWaterMark: 0,
  read() {
    this.push(next < 500 ? next++ : null);
  },
});
source.on('readable', () => {
  events++;
  for (let n; (n = source.read()) !== null; ) {
    if (n % 200 === 100) process.nextTick(() => console.log('tick of', n, 'after', events));
  }
});
source.on('end', () => console.log('end after', events));
