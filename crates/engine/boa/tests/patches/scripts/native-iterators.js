const drain = (iterable, each = () => {}) => { const seen = []; for (const item of iterable) seen.push(`${item}`), each(item); return seen.join(' '); };
for (let round = 0; round < 2; round++) {
  const map = new Map([[1, 'a'], [2, 'b'], [3, 'c']]), set = new Set('xyz'), list = [1, 2, 3];
  for (const it of [map, set, list, [1, , 3], new Uint8Array(2)]) console.log(drain(it.keys()), drain(it.values()), drain(it.entries()), [...it]);
  console.log(drain(map, ([key]) => key === 1 && map.set(4, 'd').delete(2)), drain(set, () => set.clear()));
  console.log(drain(list.entries(), ([index]) => index === 0 && list.push(4)), drain(list.values(), () => list.pop()));
  const shared = list.values(), [first] = shared;
  console.log(first, drain(shared), list.push(9), drain(shared), shared.next().done);
  const borrowed = Object.assign(new Set([1]).values(), { next: map.keys().next });
  try { drain(borrowed); } catch (error) { console.log(error.name); }
  for (const change of [() => {}, (it) => delete it.b, (it) => (it.z = 1), (it) => (it.c = 9), (it) => delete it.c]) {
    const object = { a: 1, b: 2, c: 3 }, keys = [];
    for (const key in object) keys.push(key + object[key]), change(object);
    console.log(keys);
  }
}
const reentered = [1, 2, 3], iterator = reentered.values();
Object.defineProperty(reentered, 0, { get: () => iterator.next().value });
console.log(drain(iterator));
Object.getPrototypeOf(new Set().values()).next = () => ({ done: true });
console.log([...new Set([1])].length);
