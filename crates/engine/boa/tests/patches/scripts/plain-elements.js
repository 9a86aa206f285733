const sloppy = function (a, b) { a = 'mapped'; return arguments; };
const strict = function () { 'use strict'; return arguments; };
const makers = {
  object: () => ({ 0: 'a', 1: 'b' }), sparse: () => ({ 1: 'b', 9: 'j' }), holes: () => [, 'b', , 'd'], sized: () => new Array(3),
  sloppy: () => sloppy(1), more: () => sloppy(1, 2, 3), strict: () => strict(1, 2), text: () => 'aé', wide: () => 'πa',
  wrapper: () => Object('ab'), bytes: () => new Uint8Array(2), heir: () => Object.create(['x', 'y']),
  typedHeir: () => Object.create(new Uint8Array(1)), frozen: () => Object.freeze({ 0: 'a' }),
  closed: () => Object.preventExtensions([1, , 3]), readOnlyHeir: () => Object.create(Object.freeze({ 1: 'r' })),
  accessor: () => Object.create({ get 1() { return 'got'; }, set 1(value) { this[5] = value; } }),
  proxyHeir: () => Object.create(new Proxy({}, { get: (_, key) => key, has: () => true, set: () => true })),
  numeric: () => ({ 1000000000000: 'big', 1.5: 'half', '-1': 'minus', get '01'() { return 'padded'; } }),
  function: () => Object.assign(() => {}, { 1: 'b' }),
};
const keys = [0, -0, 1, 0.5 + 0.5, '1', 2, 5, 1.5, -1, '01', 1e12, '1000000000000', 2 ** 32 - 1, NaN];
const show = (it) => keys.map((key) => `${it[key]}${key in Object(it) ? '+' : '-'}${+Object.hasOwn(it, key)}`).join(' ');
for (const [name, make] of Object.entries(makers)) {
  console.log(name, show(make()));
  const it = make();
  for (const key of [1, 2, 0.5 + 4.5, 0]) it[key] = key + 1;
  for (let i = 0; i < 2; i++) it[i] += 1, it['1']++;
  console.log(show(it), Object.hasOwn(it, 'length') && it.length);
}
const symbol = Symbol(), holder = { [symbol]: 1 };
for (let i = 0; i < 3; i++) console.log(holder[symbol]++, symbol in holder, Object.create(holder)[symbol]);
