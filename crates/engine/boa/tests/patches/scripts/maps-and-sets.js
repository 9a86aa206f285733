// Seeded random operations on a Map and a Set, with iterators alive throughout.

for (const keys of [3, 40, 600]) {
  for (const Kind of [Map, Set]) {
    const collection = new Kind();
    const iterators = [0, 1, 2].map(() => collection.entries());
    const key = () => [(n) => n, (n) => `k${n}`, (n) => n / 2][random(3)](random(keys));
    for (let step = 0; step < 8000; step++) {
      const growing = step % 2000 < 1000;
      const roll = random(100);
      if (roll < (growing ? 50 : 10)) Kind === Map ? collection.set(key(), step) : collection.add(key());
      else if (roll < 60) note(collection.delete(key()));
      else if (roll < 75) note(collection.delete(collection.keys().next().value));
      else if (roll < 99) {
        const which = random(3);
        const { value, done } = iterators[which].next();
        note(value);
        if (done) iterators[which] = collection.entries();
      } else if (random(20) === 0) collection.clear();
      note(collection.size);
    }
    note([...collection]);
    console.log(Kind.name, keys, digest);
  }
}

const set = new Set([1, 2, 3]);
const visited = [];
set.forEach((n) => {
  visited.push(n);
  if (n === 1) set.clear(), set.add(7).add(8);
});
console.log(visited);
const range = (n) => new Set(Array.from({ length: n }, (_, i) => i));
console.log([...range(50).difference(range(100).difference(new Set([3, 49])))]);
console.log(new Map([[-0, "zero"], [NaN, "nan"]]).get(0), new Set([NaN]).has(0 / 0));
