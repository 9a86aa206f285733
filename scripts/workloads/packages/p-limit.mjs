import pLimit from 'p-limit';

const limit = pLimit(16);
let sum = 0;
for (let round = 0; round < 60; round++) {
  await Promise.all(Array.from({ length: 10_000 }, (_, i) => limit(async () => (sum += i % 7))));
}
console.log(sum);
