// A least-recently-used cache, a queue and a dictionary, all with constant turnover.
const cache = new Map();
const queue = [];
const pending = {};
let sum = 0;
for (let i = 0; i < 3e5; i++) {
  const key = `k${(i * 7919) % 5000}`;
  cache.delete(key);
  cache.set(key, i);
  if (cache.size > 1000) cache.delete(cache.keys().next().value);
  queue.push(i);
  if (queue.length > 5000) sum += queue.shift();
  pending[`job${i}`] = i;
  delete pending[`job${i - 500}`];
}
console.log(cache.size, sum, Object.keys(pending).length);
