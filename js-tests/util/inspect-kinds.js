// Each kind of value, plain and with its class disguised.
const { inspect } = require('node:util');

Error.stackTraceLimit = 0;
class Base {}
class Jobs extends Map {}
class Tagged {
  get [Symbol.toStringTag]() {
    return 'Tag';
  }
}
const revocable = Proxy.revocable({}, {});
revocable.revoke();
const rejected = Promise.reject(new RangeError('no'));
rejected.catch(() => {});
const detached = new ArrayBuffer(2);
detached.transfer();
const loop = { name: 'loop', list: [] };
loop.list.push(loop, { loop });
const bare = (value) => Object.setPrototypeOf(value, null);

const values = [
  [-0, 1e21, 12n, Symbol('s'), "it's", `"both'`, '\t\x7f\ud800'],
  { plain: 1, 'needs-quotes': 2, $dollar: 3, 7: 4, [Symbol('key')]: 5, ['__proto__']: 6 },
  Object.assign([1, , , 4, ,], { extra: true }),
  [
    class extends Base {},
    Base,
    async function* run() {},
    Object.assign(() => {}, { a: 1 }),
    Math.max,
  ],
  [
    new Jobs([[{ id: 1 }, new Set([1])]]),
    new Tagged(),
    new WeakSet(),
    new Map([[1, 2]]).entries(),
    new Set('ab').keys(),
  ],
  [Object(1), Object('ab'), Object(Symbol.iterator), new Date(0), new Date(NaN), /a.b/giu],
  [
    new Float32Array([0.5, -0]),
    new BigInt64Array(1),
    new DataView(new ArrayBuffer(2), 1),
    detached,
  ],
  [Promise.resolve({ a: 1 }), rejected, new Promise(() => {}), (function* () {})(), [].values()],
  [new Proxy({ a: 1 }, { get: () => process.exit(1) }), revocable.proxy],
  [bare([1]), bare(new Date(0)), bare(function f() {}), bare({ a: 1 }), Object.create(bare({}))],
  {
    get a() {
      return 1;
    },
    set b(_) {},
    get c() {
      return { d: 1 };
    },
    set c(_) {},
  },
  (function () {
    return arguments;
  })('a'),
  loop,
];
for (const value of values) {
  console.log(value);
  console.log(inspect(value, { getters: true, showProxy: true, colors: true, sorted: true }));
}
