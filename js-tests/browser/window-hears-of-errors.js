// An error is told at once and a rejection in a task. Listeners that cancel the event leave the exit code alone.
const next = () => new Promise((resolve) => requestIdleCallback(resolve));
const later = (text) => queueMicrotask(() => console.log(text));
console.log(String(window), window instanceof EventTarget, onerror);

addEventListener('error', function (event) {
  console.log(String(event), event.message, event.isTrusted, this === window, event.target === window);
  later('microtask of the listener');
});
window.onerror = (message, file, line, column, error) => {
  console.log('onerror', error instanceof Error ? `${file.split('/').pop()}:${line}` : error);
  return true;
};
addEventListener('unhandledrejection', (event) => {
  console.log(String(event), event.reason);
  later('microtask between listeners');
});
window.onunhandledrejection = (event) => {
  console.log('second listener');
  if (event.reason === 'late') setTimeout(() => event.promise.catch(() => {}));
  return false;
};
addEventListener('rejectionhandled', (event) => console.log('handled', event.reason, event.cancelable));

(async () => {
  setTimeout(() => {
    later('microtask of the thrower');
    throw new TypeError('boom');
  });
  await next();
  reportError('reported');
  console.log('after reportError');
  await next();

  const target = new EventTarget();
  target.addEventListener('ping', () => {
    throw 'from a listener';
  });
  target.addEventListener('ping', async () => {
    console.log('next listener');
    throw 'from an async listener';
  });
  target.dispatchEvent(new Event('ping'));
  console.log('after dispatchEvent');
  await next();

  setTimeout(() => console.log('timer before'));
  Promise.reject('late');
  const rescued = Promise.reject('never told');
  setTimeout(() => rescued.catch(() => setTimeout(() => console.log('timer after'))));
})();
