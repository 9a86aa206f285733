// A poll phase visits ports in the order they were made, and empties each before the next. A message
// to a port that it has passed waits for the next iteration.
const [a, b] = [new MessageChannel(), new MessageChannel()];
let iteration = 0;
const count = () => ++iteration < 8 && setImmediate(count);
const log = (...words) => console.log(iteration, ...words);
setImmediate(count);

a.port1.on('message', (word) => {
  log('a', word);
  if (word === 'first') Promise.resolve().then(() => b.port2.postMessage('from a'));
  if (word === 'from b') a.port1.close(() => log('callback of close'));
});
b.port1.on('message', (word) => {
  log('b', word);
  if (word === 'from a') a.port2.postMessage('from b');
});
a.port1.on('close', (event) => log('a.port1', event.type));
a.port2.on('close', () => {
  log('a.port2 close');
  b.port2.postMessage('last');
  b.port2.close();
});
b.port1.on('close', () => log('b.port1 close'));
b.port2.on('close', () => log('b.port2 close'));
b.port2.postMessage('sent before a');
a.port2.postMessage('first');
a.port2.postMessage('second');
