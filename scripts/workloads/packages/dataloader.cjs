const DataLoader = require('dataloader');

(async () => {
  let sum = 0;
  for (let round = 0; round < 300; round++) {
    const users = new DataLoader(async (ids) => ids.map((id) => ({ id, friend: (id * 7) % 500 })), { maxBatchSize: 100 });
    const friendOf = async (id) => (await users.load((await users.load(id)).friend)).id;
    for (const id of await Promise.all(Array.from({ length: 1000 }, (_, id) => friendOf(id)))) sum += id;
  }
  console.log(sum);
})();
