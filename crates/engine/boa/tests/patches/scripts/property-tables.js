// Random changes to objects whose size passes back and forth over that of a short table.
for (const size of [4, 9, 12, 40]) {
  for (let round = 0; round < 20; round++) {
    const object = {};
    for (let change = 0; change < 200; change++) {
      const key = `k${random(size)}`;
      const kind = random(5);
      if (kind < 2) delete object[key];
      else if (kind < 4) Object.defineProperty(object, key, { value: change, configurable: true });
      else Object.defineProperty(object, key, { get: () => -change, configurable: true });
      note(object[`k${random(size)}`]);
    }
    note(Reflect.ownKeys(object).map((key) => [key, object[key]]));
  }
  console.log(size, digest);
}
