// A stream's own events come first in eventNames(), whenever their listeners were added.
const { Duplex, Readable, Writable } = require('node:stream');

const listener = () => {};
for (const Kind of [Readable, Writable, Duplex]) {
  const stream = new Kind();
  console.log(stream.eventNames());
  for (const name of ['mine', 'end', 'finish', 'error', 'close']) stream.on(name, listener);
  stream.off('close', listener).off('mine', listener);
  console.log(stream.eventNames(), stream._eventsCount, stream.listenerCount('close'));
  console.log(stream.on('mine', listener).on('close', listener).eventNames().at(0));
}
