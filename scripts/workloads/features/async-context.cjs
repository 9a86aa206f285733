// 100,000 requests, each with a store that follows it through an await and an immediate.
const { AsyncLocalStorage } = require('node:async_hooks');
const storage = new AsyncLocalStorage();
let sum = 0;
async function handle() {
  await null;
  setImmediate(() => { sum += storage.getStore().id; });
}
for (let id = 0; id < 1e5; id++) storage.run({ id }, handle);
process.on('exit', () => console.log(sum));
