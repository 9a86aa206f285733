// Seeded random additions, deletions and redefinitions, read through warm caches.

for (const keys of [4, 30, 1500]) {
  const object = {};
  const child = Object.create(object);
  for (let step = 0; step < 12000; step++) {
    const key = `k${random(keys)}`;
    const roll = random(100);
    const options = { configurable: true, enumerable: true };
    if (roll < (step % 6000 < 3000 ? 70 : 10)) object[key] = step;
    else if (roll < 92) delete object[key];
    else if (roll < 96) Object.defineProperty(object, key, { ...options, get: () => -step });
    else Object.defineProperty(object, key, { ...options, value: step, writable: true });
    note([object.k1, child.k2, object[key]]);
    if (step % 1000 === 0) note([Object.entries(object), JSON.stringify(object)]);
  }
  console.log(keys, digest);
}
