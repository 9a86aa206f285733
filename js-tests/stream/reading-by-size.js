// read(n) cuts and joins chunks, unshift puts bytes back, and a decoder keeps characters whole.
const { Readable } = require('node:stream');

const bytes = new Readable({ read() {} });
for (const chunk of ['ab', 'cde', 'f', 'ghij']) bytes.push(chunk);
console.log(`${bytes.read(1)} ${bytes.read(4)} ${bytes.read(99)} ${bytes.readableLength}`);
bytes.unshift('XY');
console.log(`${bytes.read()} ${bytes.read()}`);
bytes.push(null);
console.log(`${bytes.read(99)} ${bytes.read()}`);
bytes.on('end', () => console.log('end'));

const text = new Readable({ read() {}, encoding: 'utf8' });
for (const byte of Buffer.from('né😀')) text.push(Buffer.of(byte));
console.log(text.readableLength, text.read());
