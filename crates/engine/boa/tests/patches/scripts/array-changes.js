// Seeded random changes to arrays of each kind of element, short and long.

const makers = [(n) => n, (n) => n / 4, (n) => `s${n}`, (n) => (n % 50 ? n : { toString: () => n })];
for (const length of [5, 400]) {
  for (const make of makers) {
    const items = (count) => Array.from({ length: count }, () => make(random(1000)));
    const array = items(length);
    for (let step = 0; step < 1500; step++) {
      const near = random(2) ? random(4) : random(array.length + 1);
      const operations = [
        () => array.shift(),
        () => array.pop(),
        () => array.push(...items(random(3))),
        () => array.unshift(...items(random(4))),
        () => array.splice(near, random(3), ...items(random(4))),
        () => (array[Math.min(near, array.length)] = make(step)),
        () => (array.length = Math.max(0, array.length - random(2))),
        () => array[near],
      ];
      note(operations[random(operations.length)]());
    }
    note([array, Math.max(...array), Object.keys(array).length, JSON.stringify(array)]);
    delete array[1];
    note([array.shift(), 0 in array, array.length]);
    console.log(length, digest);
  }
}

const attempt = (array, change) => {
  try {
    return `${change(array)} ${array.length} ${array[0]}`;
  } catch (error) {
    return `${error.name} ${array.length}`;
  }
};
const queue = () => {
  const array = Array.from({ length: 300 }, (_, i) => i);
  array.shift();
  return array;
};
const fixLength = (array) => Object.defineProperty(array, "length", { writable: false });
for (const lock of [Object.freeze, Object.seal, Object.preventExtensions, fixLength]) {
  console.log(attempt(lock(queue()), (a) => a.shift()), attempt(lock(queue()), (a) => a.unshift(0)));
}
console.log(attempt(queue(), (a) => (a[500] = 1)));
Object.defineProperty(Array.prototype, 2, { set: (v) => console.log("setter", v), configurable: true });
["a", "b"].unshift("c");
delete Array.prototype[2];
