// A port has one task in the queue at first. After that has run, each message that waits gets one.
const next = () => new Promise((resolve) => requestIdleCallback(resolve));
const show = (event) => console.log(event.data);
const timer = (text) => setTimeout(() => console.log(text));
function channel() {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = show;
  return port2;
}

(async () => {
  const [a, b] = [channel(), channel()];
  timer('timer 1');
  a.postMessage('a1');
  timer('timer 2');
  for (const [port, text] of [[a, 'a2'], [b, 'b1'], [a, 'a3'], [b, 'b2']]) port.postMessage(text);
  scheduler.postTask(() => console.log('urgent'), { priority: 'user-blocking' });
  await next();

  const { port1, port2 } = new MessageChannel();
  for (const name of ['first', 'second']) {
    port1.addEventListener('message', (event) => {
      console.log(name, event.data, event.isTrusted);
      queueMicrotask(() => console.log('  microtask'));
    });
  }
  port2.postMessage('held until start');
  await next();
  timer('timer before start');
  port1.start();
  timer('timer after start');
  await next();

  window.onmessage = (event) => {
    console.log(event.data, event.source === window, event.ports.length);
    event.ports[0]?.postMessage('through a moved port');
  };
  timer('timer 3');
  postMessage('to the window');
  postMessage('with a port', '*', [channel()]);
  timer('timer 4');
})();
