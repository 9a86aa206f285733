const object = {}, long = () => Array.from({ length: 300 }, (_, i) => (i % 50 ? i : object));
const ring = () => { const list = long(); list.shift(); return list; };
const lists = {
  integers: () => [0, 1, 2, 1], floats: () => [0.5, NaN, -0, 1], mixed: () => [object, 'ab', NaN, 1n, undefined, null, 1, 0],
  holes: () => [1, , 2], tail: () => Object.assign([1], { length: 3 }), long, ring, empty: () => [],
  frozen: () => Object.freeze([1, 2]), sealed: () => Object.seal([1, 2]), named: () => Object.assign([1, 2], { name: 1 }),
  fixed: () => Object.defineProperty([1, 2], 'length', { writable: false }),
};
for (const [name, make] of Object.entries(lists)) {
  const found = [object, 0, -0, 1, 0.5 + 0.5, NaN, 'a' + 'b'.repeat(1), 1n, undefined, null].map((wanted) =>
    [undefined, 2, -1, 400].map((from) => `${make().indexOf(wanted, from)}${make().includes(wanted, from) ? '+' : '-'}`).join(''));
  console.log(name, found.join(' '));
  for (const method of ['shift', 'pop']) {
    const list = make();
    try { console.log(list[method](), list[method](), list.length, list[0]); } catch (error) { console.log(error.name); }
  }
}
const shrinking = [1, 2, 3];
console.log(shrinking.includes(undefined, { valueOf: () => (shrinking.length = 1) }));
Array.prototype[1] = 'inherited';
console.log([0, , 2].indexOf('inherited'), lists.tail().includes('inherited'));
