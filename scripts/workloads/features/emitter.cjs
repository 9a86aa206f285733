// Emitting to one and to several listeners, and listeners that come and go.
const EventEmitter = require('node:events');
const bus = new EventEmitter();
let sum = 0;
const add = (n) => { sum += n; };
bus.on('one', add).on('three', add).on('three', add).on('three', add);
for (let i = 0; i < 5e5; i++) {
  bus.emit('one', 1);
  bus.emit('three', 1);
  bus.once('passing', add).emit('passing', 1);
  bus.on('one', add).off('one', add);
}
console.log(sum);
