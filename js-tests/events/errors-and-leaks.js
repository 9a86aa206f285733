const { EventEmitter, errorMonitor, setMaxListeners, getMaxListeners } = require('node:events');
process.removeAllListeners('warning').on('warning', (w) => console.log(w.name, w.count, w.message));
const bus = new EventEmitter().on(errorMonitor, (error) => console.log('monitor', String(error)));
for (const attempt of [
  () => bus.emit('error', new RangeError('real')),
  () => bus.emit('error', { plain: true }),
  () => bus.on('a', 1),
  () => bus.setMaxListeners(-1),
  () => getMaxListeners(1),
  () => new EventEmitter({ captureRejections: 1 }),
]) {
  try {
    attempt();
  } catch ({ name, code, message, context }) {
    console.log(name, code, message, context);
  }
}
const target = new EventTarget();
setMaxListeners(1, bus, target);
for (let i = 0; i < 4; i++) {
  bus.on('data', () => {});
  target.addEventListener('data', () => {});
}
