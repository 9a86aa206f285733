// What a closing port still delivers, and what its peer hears though nothing keeps the loop alive.
const steps = [
  ({ port1, port2 }) => {
    port1.on('message', (word) => (console.log('while closing', word), port1.close()));
    for (const word of ['a', 'b']) port2.postMessage(word);
  },
  ({ port1, port2 }) => {
    port1.on('close', () => console.log('the peer closes too'));
    port2.on('close', () => console.log('closed'));
    port2.close();
    console.log('posted after close', port2.postMessage('late'));
    port1.on('message', (word) => console.log('got', word)).unref();
  },
  ({ port1, port2 }) => {
    port1.on('message', (word) => console.log('never', word));
    port2.postMessage('sent before close');
    port1.close();
  },
  ({ port1, port2 }) => {
    port2.postMessage('waits for a listener');
    port2.close();
    port1.on('close', () => console.log('and the close waits behind it'));
    setTimeout(() => port1.on('message', console.log), 5);
  },
  ({ port1, port2 }) => {
    port1.on('close', () => console.log('a transferred port closes'));
    port2.postMessage('queued messages move with it');
    const moved = structuredClone(port1, { transfer: [port1] });
    moved.once('message', console.log);
  },
  ({ port1, port2 }) => {
    const other = new MessageChannel();
    other.port2.once('message', () => {}).on('close', () => console.log('a port in a lost message closes'));
    port2.postMessage(other.port1, [other.port1]);
    port1.close();
  },
];
process.on('beforeExit', () => {
  const step = steps.shift();
  if (step) setImmediate(() => (console.log('--'), step(new MessageChannel())));
});
