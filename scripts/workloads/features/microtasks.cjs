// `queueMicrotask` with a new closure each time.
const N = 1e6;
let sum = 0;
function step(i) {
  sum += i;
  if (i < N) queueMicrotask(() => step(i + 1));
  else console.log(sum);
}
step(0);
