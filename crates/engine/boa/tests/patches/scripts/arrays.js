'use strict';
const uses = {
  push: (array) => array.push(9),
  pop: (array) => array.pop(),
  append: (array) => (array[array.length] = 9),
  overwrite: (array) => (array[0] = 0.5),
  spread: (array) => [...array],
  map: (array) => array.map((x) => x * 2),
  apply: (array) => ((...all) => all).apply(null, array),
  grow(array) {
    const seen = [];
    for (const x of array) if (seen.push(x) < 3) array[array.length] = 'new';
    return seen;
  },
  shrink(array) {
    const seen = [];
    for (const x of array) seen.push(x, array.pop());
    return seen;
  },
};
const kinds = {
  plain: () => [1, 2],
  empty: () => [],
  holey: () => [1, , 3],
  sized: () => new Array(2),
  frozen: () => Object.freeze([1, 2]),
  sealed: () => Object.seal([1, 2]),
  closed: () => Object.preventExtensions([1, 2]),
  fixed: () => Object.defineProperty([1, 2], 'length', { writable: false }),
  heir: () => Object.setPrototypeOf([1, 2], Object.create(Array.prototype, { 2: { value: 'up' } })),
};
for (const [kind, make] of Object.entries(kinds)) {
  const outcomes = Object.values(uses).map((use) => {
    const array = make();
    try {
      return `${use(array)}/${array}`;
    } catch (error) {
      return error.name;
    }
  });
  console.log(kind, ...outcomes);
}

for (const prototype of [Array.prototype, Object.prototype]) {
  let trapped = 0;
  Object.defineProperty(prototype, 1, { set: () => trapped++, configurable: true });
  const [pushed, stored] = [[0], [0]];
  pushed.push(1);
  stored[1] = 1;
  delete prototype[1];
  console.log(trapped, pushed.length, stored.length);
}

const iterators = Object.getPrototypeOf([].values());
const { next } = iterators;
iterators.next = function () {
  const step = next.call(this);
  return { done: step.done, value: step.value * 10 };
};
const patched = [...[1, 2]];
iterators.next = next;
console.log(patched);

iterators.return = function () {
  console.log('closed at', this.next().value);
  return {};
};
for (const x of [1, 2, 3]) break;
const [first] = [4, 5];
delete iterators.return;

function* delegate() {
  yield* [1, , 3];
}
console.log([...delegate()]);

(async () => {
  for await (const x of { [Symbol.asyncIterator]: () => [1, 2].values() }) console.log(x);
})();
