// Async functions that await each other, one at a time and in batches.
const N = 5e5;
const load = async (id) => ({ id, size: id % 7 });
const measure = async (id) => (await load(id)).size;
(async () => {
  let total = 0;
  for (let i = 0; i < N; i++) total += await measure(i);
  const ids = Array.from({ length: 100 }, (_, id) => id);
  for (let i = 0; i < N / 100; i++) total += (await Promise.all(ids.map(measure))).length;
  console.log(total);
})();
