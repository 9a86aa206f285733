// Packages read and write the fields of a stream's state.
const { Duplex, Readable } = require('node:stream');

const pick = (state, names) => names.split(' ').map((name) => state[name]);
const stream = new Duplex({ highWaterMark: 4, read() {}, write() {} });
const [input, output] = [stream._readableState, stream._writableState];
stream.push('abcdef');
stream.write('12345');
stream.write('6');
console.log(`${stream.read(2)}`, `${stream.read(3)}`, `${stream.read()}`);
console.log(pick(input, 'length highWaterMark flowing ended reading objectMode pipes decoder'));
console.log(pick(output, 'length needDrain writing corked pendingcb bufferedRequestCount'));
console.log(output.getBuffer().map(({ chunk }) => `${chunk}`));

input.objectMode = true;
input.highWaterMark = 2;
console.log(stream.push({ id: 1 }), stream.push({ id: 2 }), stream.read());
console.log(input instanceof Readable.ReadableState, Readable.prototype.readable);
