// A port is an event target with an emitter's methods. Its first message listener holds the loop.
const { getEventListeners, once } = require('node:events');
const { port1, port2 } = new MessageChannel();
const listener = () => {};
for (const change of [
  () => {},
  () => port1.on('message', listener),
  () => port1.unref(),
  () => port1.addEventListener('message', () => {}),
  () => port1.removeAllListeners('message'),
  () => (port1.onmessage = listener),
  () => (port1.onmessage = null),
  () => port1.addListener('message', listener),
  () => port1.off('message', listener),
  () => port1.ref(),
]) {
  change();
  console.log(`${change}`, port1.hasRef(), process.getActiveResourcesInfo().includes('MessagePort'));
}
port1.on('custom', (...values) => console.log('on', values.map((it) => it.type ?? it)));
port1.addEventListener('custom', (event) => console.log('event', event.constructor.name, event.detail));
console.log(port1.emit('custom', 1, 2), port1.emit('other'), port1.listenerCount('custom'));
port1.dispatchEvent(new Event('custom'));
console.log(getEventListeners(port1, 'custom').length, port1.getMaxListeners());

const extra = new MessageChannel().port1;
port1.onmessage = function (event) {
  const { type, data, origin, lastEventId, source, ports, target } = event;
  console.log(event instanceof MessageEvent, { type, origin, lastEventId, source });
  console.log(ports.length, ports[0] === data.extra, target === port1, this === port1);
  throw new Error('from a listener');
};
process.on('uncaughtException', (error) => console.log('uncaught', error.message));
once(port1, 'message').then(([data]) => (console.log(Object.keys(data)), port2.close()));
port2.postMessage({ extra }, { transfer: new Set([extra]) });
