// Bad arguments get Node's coded errors, and memory that goes away in mid-call does no harm.
const bytes = Buffer.alloc(4);
require('../scratch.cjs').attempt(
  () => Buffer.from(1), () => Buffer.from('a', 'nope'), () => Buffer.alloc(-1), () => Buffer.alloc(2, 'zz', 'hex'),
  () => Buffer.from(new ArrayBuffer(1), 2), () => Buffer.concat([1]), () => Buffer.byteLength(1), () => bytes.readInt8(4),
  () => bytes.readInt8(1.5), () => bytes.readDoubleLE(), () => bytes.writeInt8(128), () => bytes.writeIntLE(2 ** 50, 0, 6),
  () => bytes.write('a', 5), () => bytes.copy(bytes, -1), () => bytes.indexOf({}), () => bytes.swap64(),
  () => Buffer.prototype.toString.call(1),
  () => {
    const memory = new ArrayBuffer(4);
    return Buffer.from(memory).fill({ valueOf: () => (memory.transfer(), 1) }).length;
  },
);
