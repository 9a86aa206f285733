const { Sema } = require('async-sema');

const sema = new Sema(4);
let sum = 0;
Promise.all(Array.from({ length: 50 }, async (_, worker) => {
  for (let i = 0; i < 20_000; i++) {
    await sema.acquire();
    sum += await worker;
    sema.release();
  }
})).then(() => console.log(sum));
