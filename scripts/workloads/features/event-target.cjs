// Custom events to lasting listeners, and to some that wait once or until a signal aborts.
const target = new EventTarget();
let sum = 0;
target.addEventListener('ping', (event) => (sum += event.detail));
for (let i = 0; i < 2e4; i++) {
  const control = new AbortController();
  target.addEventListener('ping', () => sum++, { once: true });
  target.addEventListener('ping', (event) => (sum += event.type.length), { signal: control.signal });
  for (let detail = 0; detail < 10; detail++) target.dispatchEvent(new CustomEvent('ping', { detail }));
  control.abort('done');
}
console.log(sum);
