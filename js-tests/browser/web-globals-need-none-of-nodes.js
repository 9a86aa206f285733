const target = new EventTarget();
target.addEventListener('ping', () => {
  throw new Error('from a listener');
});
target.addEventListener('ping', (event) => console.log(event.detail));
target.dispatchEvent(new CustomEvent('ping', { detail: 'the next listener runs' }));
for (let count = 0; count < 20; count++) target.addEventListener('many', () => {});

console.log(new TextDecoder('utf-16le').decode(new TextEncoder().encode('a\0')), atob(btoa('b')));
console.log(new URL('../c?d=é', 'https://example.com/a/b').href, structuredClone(new Set([1])).size);
console.log(crypto.randomUUID().length, crypto.getRandomValues(new Uint8Array(3)).length);

const signal = AbortSignal.any([AbortSignal.timeout(1)]);
new PerformanceObserver((list) => {
  console.log(list.getEntries()[0].name);
  console.log(typeof process, typeof Buffer, typeof setImmediate);
}).observe({ type: 'mark' });
signal.onabort = () => performance.mark(signal.reason.name);
