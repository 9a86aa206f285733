// structuredClone keeps cycles, sharing and built-in classes, and refuses what it cannot copy.
Error.stackTraceLimit = 0;
const buffer = new Uint8Array([1, 2, 3, 4]).buffer;
const original = {
  list: Object.assign([1, , { deep: 1n }], { extra: 1 }),
  views: [new Uint16Array(buffer, 2, 1), new DataView(buffer, 1)],
  kinds: [
    new Date(5),
    /a/gi,
    Object('s'),
    new (class Point {
      x = 1;
    })(),
  ],
  error: Object.assign(new RangeError('far', { cause: new Set([1]) }), { dropped: true }),
  get computed() {
    return 'read once';
  },
  [Symbol('dropped')]: 1,
};
original.map = new Map([[original, original.list]]);
const copy = structuredClone(original);
console.dir(copy, { depth: 3 });
console.log(
  copy.map.get(copy) === copy.list,
  copy.views[0].buffer === copy.views[1].buffer,
  copy.views[0].buffer === buffer,
);
console.log(structuredClone(buffer, { transfer: [buffer] }), buffer.detached);

const exception = structuredClone(new DOMException('gone', 'NotFoundError'));
console.log(exception instanceof DOMException, exception.name, exception.code);
for (const args of [
  [() => 1],
  [{ a: Symbol('s') }],
  [new WeakMap()],
  [buffer],
  [1, { transfer: [{}] }],
  [1, 'options'],
]) {
  try {
    structuredClone(...args);
  } catch ({ name, message }) {
    console.log(name, message);
  }
}
