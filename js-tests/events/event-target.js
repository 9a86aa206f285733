process.on('uncaughtException', (error) => console.log('uncaught', error.message));
const target = new EventTarget();
const twice = () => console.log('twice');
const removed = () => console.log('removed');
target.addEventListener('x', (event) => console.log(event.eventPhase, event.currentTarget === target));
target.addEventListener('x', twice);
target.addEventListener('x', twice);
target.addEventListener('x', twice, true);
target.addEventListener('x', () => {
  target.removeEventListener('x', removed);
  throw new Error('sync');
}, { once: true });
target.addEventListener('x', removed);
target.addEventListener('x', async () => Promise.reject(new Error('async')), { once: true });
target.addEventListener('x', { handleEvent: (event) => console.log('object', event.detail) });
target.addEventListener('x', (event) => event.preventDefault(), { passive: true });
target.addEventListener('x', () => target.addEventListener('x', () => console.log('added')), { once: true });
console.log(target.dispatchEvent(new CustomEvent('x', { detail: 7, cancelable: true })));

target.addEventListener('y', (event) => {
  event.preventDefault();
  event.stopImmediatePropagation();
});
target.addEventListener('y', removed);
const event = new Event('y', { cancelable: true });
console.log(target.dispatchEvent(event), event.defaultPrevented, event.currentTarget, event.isTrusted);
console.log(target, String(event));
