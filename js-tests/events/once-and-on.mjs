import { EventEmitter, getEventListeners, on, once } from 'node:events';
const source = Object.assign(new EventEmitter(), {
  pause: () => console.log('pause'),
  resume: () => console.log('resume'),
});
setImmediate(() => source.emit('ready', 1, 2));
console.log(await once(source, 'ready'), source.eventNames());
setImmediate(() => source.emit('error', 'broken'));
console.log(await once(source, 'ready').catch(String), source.eventNames());

const control = new AbortController();
const waiting = once(new EventTarget(), 'never', { signal: control.signal });
control.abort('enough');
console.log(await waiting.catch((error) => [error.name, error.cause]));
console.log(getEventListeners(control.signal, 'abort'));

const items = on(source, 'item', { highWaterMark: 2, close: ['end'] });
for (const item of 'abcd') source.emit('item', item);
source.emit('end');
for await (const [item] of items) console.log(item);
console.log(source.eventNames());

const facade = { on: source.on.bind(source), once: source.once.bind(source) };
setImmediate(() => source.emit('exit', 0));
console.log(await once(facade, 'exit'));
