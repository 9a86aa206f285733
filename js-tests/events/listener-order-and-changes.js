// An emit uses the listeners that were there when it began.
const EventEmitter = require('node:events');
const bus = new EventEmitter();
const late = () => console.log('late');
const doomed = () => console.log('doomed');
bus.on('x', function () {
  console.log('first', this === bus);
  bus.on('x', late).off('x', doomed);
});
bus.on('x', doomed).once('x', (...args) => console.log('once', args));
bus.prependOnceListener('x', () => console.log('prepended'));
console.log(bus.listenerCount('x'), bus.listenerCount('x', doomed), bus.listeners('x').length);
console.log(bus.emit('x', 1, 2), bus.emit('x'), bus.emit('y'));

const watched = new EventEmitter();
watched.on('removeListener', (name, fn) => console.log('removed', name, fn.name));
watched.on('newListener', (name, fn) => console.log('adding', name, fn.name));
watched.once('a', late).on('a', doomed).on(Symbol('b'), late);
console.log(watched.eventNames(), watched.rawListeners('a')[0].listener === late);
watched.removeAllListeners();
console.log(watched);
