const fastq = require('fastq');

let sum = 0;
const queue = fastq.promise(async (item) => (sum += item % 3), 8);
(async () => {
  for (let round = 0; round < 100; round++) {
    await Promise.all(Array.from({ length: 10_000 }, (_, i) => queue.push(i)));
  }
  console.log(sum);
})();
