// Which pairs are equal loosely, strictly and partially.
const assert = require('node:assert');

const cycle = () => {
  const node = {};
  node.next = node;
  return node;
};
const key = Symbol('key');
const pairs = {
  coerced: [{ a: 1 }, { a: '1' }],
  zeros: [[0], [-0]],
  'not a number': [[NaN], [NaN]],
  hole: [
    [undefined, 1],
    [, 1],
  ],
  class: [
    new (class A {
      a = 1;
    })(),
    { a: 1 },
  ],
  symbol: [{ [key]: 1 }, {}],
  subset: [{ a: 1, b: [1, 2, 3] }, { b: [1, 3] }],
  order: [
    [1, 2],
    [2, 1],
  ],
  cycles: [cycle(), cycle()],
  'longer cycle': [cycle(), { next: cycle() }],
  sets: [new Set([{ a: 1 }, [2], 3]), new Set([3, [2], { a: 1 }])],
  'coerced sets': [new Set(['', false]), new Set([0, '-0'])],
  maps: [
    new Map([
      [{}, 1],
      [{}, 2],
    ]),
    new Map([
      [{}, 2],
      [{}, 1],
    ]),
  ],
  'map values': [new Map([[1, 1]]), new Map([[1, 2]])],
  dates: [new Date(NaN), new Date(NaN)],
  patterns: [/a/g, /a/i],
  boxes: [Object(1), Object(2)],
  causes: [new Error('a', { cause: 1 }), new Error('a')],
  bytes: [new Uint8Array([0, 1, 2]).subarray(1), new Uint8Array([1, 2])],
  floats: [new Float64Array([0]), new Float64Array([-0])],
  weak: [new WeakMap(), new WeakMap()],
  proxy: [new Proxy([1], {}), [1]],
};
for (const [name, pair] of Object.entries(pairs)) {
  const passed = ['deepEqual', 'deepStrictEqual', 'partialDeepStrictEqual'].filter((method) => {
    try {
      assert[method](...pair);
      return true;
    } catch (error) {
      assert.ok(error instanceof assert.AssertionError);
      return false;
    }
  });
  console.log(`${name}: ${passed.join(' ')}`);
}
