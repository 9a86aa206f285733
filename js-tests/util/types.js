// Each value passes the same checks as in Node, whatever its prototype claims.
const { types } = require('node:util');

const values = [
  1,
  null,
  {},
  Object.create(Map.prototype),
  Object.setPrototypeOf(new Set(), null),
  new Map().keys(),
  new Set().keys(),
  new WeakMap(),
  new WeakSet(),
  new Date(),
  /a/,
  new TypeError(),
  Promise.resolve(),
  new Proxy([], {}),
  Object(1),
  Object(''),
  Object(1n),
  Object(true),
  Object(Symbol()),
  async () => {},
  function* () {},
  async function* () {},
  (function* () {})(),
  (function () {
    return arguments;
  })(),
  new ArrayBuffer(0),
  new SharedArrayBuffer(0),
  new DataView(new ArrayBuffer(0)),
  new Uint8Array(),
  new Float16Array(),
  new BigInt64Array(),
];
const checks = Object.keys(types).sort();
console.log(checks.length, types === require('node:util/types'));
for (const value of values)
  console.log(checks.filter((check) => types[check](value)).join(' ') || '-');
