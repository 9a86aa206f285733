// Many tasks that sleep in a loop, each under its own AsyncLocalStorage store.
const { AsyncLocalStorage } = require('node:async_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const task = new AsyncLocalStorage();
let sum = 0;
for (let id = 0; id < 2e4; id++) {
  task.run(id, async () => {
    for (let round = 0; round < 10; round++) await sleep(1);
    sum += task.getStore();
  });
}
process.on('exit', () => console.log(sum));
