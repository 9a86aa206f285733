// Built-ins that skip their full algorithm for plain objects must notice everything else.
const show = (label, value) => console.log(label, JSON.stringify(value));
const keysIn = (object, during = () => {}) => {
  const keys = [];
  for (const key in object) keys.push(key), during(object);
  return keys;
};

const hidden = Object.defineProperty({ a: 1, [Symbol()]: 2, b: 3 }, 'c', { value: 4 });
const shrinking = () => ({ get a() { return delete this.b; }, b: 1, c: 2 });
show('entries', [hidden, shrinking(), { b: 1, 2: 2, 1: 3 }].map(Object.entries));
show('for-in', [hidden, Object.create({ inherited: 1 }), { __proto__: { a: 1, z: 1 }, a: 2 }].map((object) => keysIn(object)));
show('deleted', keysIn({ a: 1, b: 2, c: 3 }, (object) => delete object.b));
show('proxy above', keysIn({ __proto__: new Proxy({ far: 1 }, {}), near: 1 }));

class Tagged extends Array {}
show('species', [Tagged.of(1, 2).slice() instanceof Tagged, Object.assign([1], { constructor: Tagged }).concat(2) instanceof Tagged]);
const lists = [[1, 2, 3], [0.5, 1], ['a', {}], [1, , 3], [], Object.assign([1], { length: 3 })];
for (const list of lists) show('copies', [Object.keys(list.slice(1)), ...lists.map((other) => Object.entries(list.concat(other)).join())]);
const own = [1, 2];
show('itself', own.concat(own, own));
for (const list of [...lists, Object.freeze([1, 2]), Object.seal([1, 2]), Array.from({ length: 300 }, String)]) {
  for (const length of [5, 1, 0]) show('length', [Reflect.set(list, 'length', length), list.length, Object.keys(list)]);
}

show('joins', [`${-2147483648}${''}`, 1 + '2', 'é' + 3, '名' + 4, `${1.5}${null}`, ('x'.repeat(255) + 10).length, `${-0}`]);
show('cases', ['aZ1'.toUpperCase(), 'ÿßµ'.toUpperCase(), 'ÀB'.toLowerCase(), ''.toUpperCase()]);

const [bytes, big] = [new Uint8Array(2), new BigInt64Array(1)];
for (const index of [-1, 0, 2]) show('typed', [(bytes[index] = 257), bytes[index], Object.keys(bytes)]);
try {
  big[0] = 1;
} catch (error) {
  show('bigint', error.name);
}

class Fields {
  list = [];
  record = {};
}
show('fields', [new Fields().list === new Fields().list, new Fields()]);

const listed = (...all) => all;
const stretched = Object.assign([1, 'b'], { length: 3 });
show('lists', [[1, 2], [0.5], ['a', {}], stretched].map((list) => Reflect.apply(listed, null, list)));

const changes = [
  (o) => o,
  Object.seal,
  (o) => Object.setPrototypeOf(o, { b: 'inherited' }),
  (o) => Object.defineProperty(o, 'a', { enumerable: false }),
  (o) => Object.defineProperty(o, 'b', { get: () => 3 }),
  (o) => Object.defineProperty({ a: 1 }, 'b', { value: 2 }),
  () => ({ a: 1, get b() { return 2; } }),
  (o) => Object.assign(o, { c: 3 }),
];
for (const change of changes) {
  const object = change({ a: 1, b: 2 });
  const heir = Object.create(object);
  show('delete', [heir.b, Reflect.deleteProperty(object, 'b'), heir.b, Reflect.set(object, 'd', 4), object]);
}
