// A pipeline of async generators, fed by a plain one.
const N = 3e5;
function* numbers() {
  for (let i = 0; i < N; i++) yield i;
}
async function* source() {
  for (const n of numbers()) yield n;
}
async function* doubled(input) {
  for await (const n of input) yield n * 2;
}
(async () => {
  let sum = 0;
  for await (const n of doubled(source())) sum += n;
  console.log(sum);
})();
