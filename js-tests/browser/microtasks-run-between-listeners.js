// They do when the host fires the event, and not when a script does.
function listen(target, type) {
  for (const name of ['first', 'second']) {
    target.addEventListener(type, () => {
      console.log(type, name);
      Promise.resolve().then(() => console.log('  microtask of', name));
    });
  }
  return target;
}

listen(window, 'script').dispatchEvent(new Event('script'));
setTimeout(dispatchEvent.bind(listen(window, 'bound'), new Event('bound')));
setTimeout(() => {
  const controller = new AbortController();
  listen(controller.signal, 'abort');
  controller.abort();
  listen(AbortSignal.timeout(1), 'abort');
});
