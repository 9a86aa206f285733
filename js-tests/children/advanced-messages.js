const assert = require('assert');
const { fork } = require('child_process');
const { once } = require('events');

const circle = { shared: [new Map()] };
circle.again = [circle, circle.shared[0]];
const values = [
  [0, -0, -1, 2 ** 31, -(2 ** 31), 0.5, NaN, 0n, -(2n ** 70n), 255n, undefined, null, true],
  ['', 'é', '中\ud800', 'x'.repeat(200_000)],
  Object.assign([], { 2: 'sparse', named: 1 }),
  JSON.parse('{ "__proto__": 1, "7": 2, "toString": 3 }'),
  [new Date(5), /a.b/dgimsuy, /[a]/v, Object(1), Object('a'), Object(false), Object(2n)],
  [new Map([[[1], [2]]]), new Set([[1], 'a'])],
  [Buffer.from('abc').subarray(1), Float64Array.of(1.5), new BigInt64Array(1), new DataView(new ArrayBuffer(2)), new ArrayBuffer(3)],
  [new RangeError('far', { cause: [1] }), new Error()],
  circle,
];

if (process.send) process.on('message', (message) => process.send(message));
else (async () => {
  const child = fork(__filename, { serialization: 'advanced', execPath: process.env.PEER });
  for (const value of values) {
    child.send(value);
    const [copy] = await once(child, 'message');
    assert.deepStrictEqual(copy, value);
    if (value === circle) console.log(copy.again[0] === copy, copy.again[1] === copy.shared[0]);
  }
  for (const part of [Symbol('s'), () => 1, Promise.resolve(), new WeakMap()]) {
    try {
      child.send([part]);
    } catch (error) {
      console.log(error.name, error.message);
    }
  }
  child.disconnect();
})();
