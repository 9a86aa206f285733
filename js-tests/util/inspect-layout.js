// Where lines break under each option, and how long arrays are set in columns.
const { inspect } = require('node:util');

const count = (length, item) => Array.from({ length }, (_, index) => item(index));
const tree = {
  numbers: count(26, (n) => n ** 3),
  words: count(8, (n) => '漢'.repeat(n % 3) + n),
  deep: { a: { b: { c: [1] } } },
  text: 'one line\n'.repeat(9),
};
const settings = [
  {},
  { compact: true, breakLength: 50 },
  { compact: 1, depth: null },
  { breakLength: Infinity },
  { maxArrayLength: 7, maxStringLength: 12 },
  { numericSeparator: true, depth: 0 },
];
for (const options of settings) console.log(inspect(tree, options));
console.log(count(120, (n) => n % 10));
console.log(inspect([-1234567.12345, 10n ** 7n], { numericSeparator: true }));
console.log(
  inspect({ b: 1, a: new Set([2, 1]) }, { sorted: (a, b) => (a < b ? 1 : -1), compact: false }),
);
console.log(
  inspect(
    [
      new Uint8Array(1),
      new (class {
        get size() {
          return 0;
        }
      })(),
    ],
    true,
  ),
);

const sparse = [];
sparse[2 ** 32 - 2] = 'last';
console.log(sparse);

let chain = null;
for (let i = 0; i < 1e5; i++) chain = { chain };
console.log(inspect(chain, { depth: Infinity }).includes('Inspection interrupted prematurely'));

const twoLines = { [inspect.custom]: () => 'a\nb' };
for (const breakLength of [80, Infinity]) {
  console.log(inspect({ twoLines, next: 1 }, { compact: true, breakLength }));
}
