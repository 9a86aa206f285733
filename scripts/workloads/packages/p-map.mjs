import pMap from 'p-map';

const items = Array.from({ length: 20_000 }, (_, i) => i);
let sum = 0;
for (let round = 0; round < 60; round++) {
  sum += (await pMap(items, async (item) => item % 5, { concurrency: 32 })).length;
}
console.log(sum);
