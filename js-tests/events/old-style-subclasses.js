// The ways in which packages build on EventEmitter without `class`.
const EventEmitter = require('node:events');
function Inherited() {
  EventEmitter.call(this);
}
require('node:util').inherits(Inherited, EventEmitter);
function Shared() {
  EventEmitter.call(this);
}
Shared.prototype = new EventEmitter();
const mixin = Object.assign({}, EventEmitter.prototype);
const bare = Object.create(EventEmitter.prototype);
for (const emitter of [new Inherited(), new Shared(), mixin, bare]) {
  console.log(emitter.emit('a'), emitter.listeners('a'), emitter.eventNames());
  emitter.on('a', console.log).once('b', console.log).once('b', console.log).emit('b', 'heard');
  console.log(emitter._eventsCount, Object.keys(emitter._events), typeof emitter._events.a);
}
console.log(new Shared().listenerCount('a'), process instanceof EventEmitter);

class Spy extends EventEmitter {
  on(name, fn) {
    console.log('on', name);
    return super.on(name, fn);
  }
  removeListener(name, fn) {
    console.log('removeListener', name);
    return super.removeListener(name, fn);
  }
}
new Spy().once('c', () => console.log('c')).emit('c');
Spy.once = null;
console.log(typeof EventEmitter.once);
