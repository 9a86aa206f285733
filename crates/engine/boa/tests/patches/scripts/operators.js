// Every operator with a shortcut, on every pair of values. Each line sums up one left operand.
const symbol = Symbol.iterator, object = { valueOf: () => 3 };
const values = [
  0, -0, 1, -1, 7, 33, 2 ** 31 - 1, -(2 ** 31), 2 ** 31, 2 ** 32 + 5, 2 ** 53, 1e21, 0.5, -7.5, 14 / 2,
  NaN, Infinity, true, false, null, undefined, '', '7', 'a' + 'b'.repeat(1), 'ab', 7n, symbol, object,
];
const operators = ['+', '-', '*', '%', '&', '|', '^', '<<', '>>', '>>>', '<', '>', '===', '!==', '&&', '||', '??'];
const programs = [
  ...operators.map((operator) => `return a ${operator} b`),
  ...['<', '<=', '>', '>=', '===', '!==', '==', '!='].map((operator) => `if (a ${operator} b) return 1`),
  'switch (a) { case b: return 1 }',
  'let c = a; c++; return c',
  'let c = a; return --c',
  'return !a',
  'if (!a) return 1',
  'if (a && !b || b && !a) return 1',
  'let n = 0; if (!((n++, a) || (n += 2, b) && (n += 4))) return -n; else return n',
  'return !(a === b && a) ? typeof a : b',
];
const show = (run) => {
  try {
    const value = run();
    return typeof value + (Object.is(value, -0) ? '-0' : String(value));
  } catch (error) {
    return error.name;
  }
};
const checksum = (text) => [...text].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) % 99991, 0);
for (const program of programs) {
  const run = new Function('a', 'b', program);
  console.log(program, values.map((a) => checksum(values.map((b) => show(() => run(a, b))).join())));
}
