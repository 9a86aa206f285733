// A long list keeps its order and refuses duplicates while listeners come and go in a dispatch.
const { getEventListeners, once, setMaxListeners } = require('node:events');

const target = new EventTarget();
setMaxListeners(0, target);
let heard = [];
const listeners = Array.from({ length: 40 }, (_, index) => () => {
  heard.push(index);
  if (index === 3) listeners.slice(5, 35).forEach((it) => target.removeEventListener('x', it));
  if (index === 36) target.addEventListener('x', listeners[7]);
});
for (const listener of [...listeners, ...listeners]) target.addEventListener('x', listener);
target.addEventListener('x', listeners[0], { capture: true, once: true });
for (const receiver of [target, new Proxy(target, {})]) {
  receiver.dispatchEvent(new Event('x'));
  console.log(heard.join(), getEventListeners(target, 'x').length);
  heard = [];
}

// events.once hears an event that an earlier listener stops.
target.addEventListener('y', (event) => event.stopImmediatePropagation());
once(target, 'y').then(([event]) => console.log('once', event.type));
target.dispatchEvent(new Event('y'));
console.log(performance instanceof EventTarget);
