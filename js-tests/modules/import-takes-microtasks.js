// import() settles within the microtask queue, even one that never empties.
let done = false;
import('node:path').then(() => (done = true));
(async () => {
  let turns = 0;
  while (!done) await turns++;
  console.log(turns);
})();
