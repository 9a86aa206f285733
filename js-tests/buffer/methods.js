// Buffers are made from many things, share memory with their slices, and search, fill and copy.
const shared = new Uint16Array([0x102, 0x304]);
const view = Buffer.from(shared.buffer, 1, 2);
view[0] = 9;
console.log(shared, Buffer.from([257, -1, '3']), Buffer.from(new String('s')), Buffer.from(JSON.parse(JSON.stringify(view))));
console.log(Buffer.copyBytesFrom(shared, 1), Buffer.concat([view, Uint8Array.of(7)], 4), Buffer.alloc(5, 'ab'));
const bytes = Buffer.from('abcabc');
bytes.slice(-2).fill('Z');
console.log(`${bytes}`, bytes.indexOf('a', 1), bytes.lastIndexOf(97, -4), bytes.includes(Buffer.from('cb')), bytes.indexOf('', 99));
console.log(bytes.copy(bytes, 1, 0, 4), `${bytes}`, bytes.swap16().toString('latin1', 2, 5), bytes.map((byte) => byte + 1));
console.log([Buffer.of(2), Buffer.of(1, 0), Buffer.of(1)].sort(Buffer.compare), bytes.equals(bytes), bytes instanceof Uint8Array);
console.log(Buffer.alloc(52), Object.assign(Buffer.of(1), { note: 'x' }));
const together = new SharedArrayBuffer(2);
Buffer.from(together).writeUInt16BE(258);
console.log(new Uint8Array(together));
