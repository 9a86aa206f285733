function* count(from, ...rest) {
  const local = from * 2;
  console.log(from, yield local, yield* rest, local, arguments.length);
}
const deep = (depth, run) => (depth ? deep(depth - 1, run) : run());
const [a, b] = [count(1, 'x'), count(2, 'y', 'z')];
for (let step = 0; step < 5; step++) {
  console.log(deep(step * 100, () => a.next(step).value), b.next(step).value);
}

async function sum(label, ...values) {
  let total = 0;
  for (const value of values) {
    try {
      total += Math.max(0, await value, await deep(50, async () => value));
    } catch (error) {
      total -= error;
    }
  }
  console.log(label, total);
}
sum('first', 1, Promise.reject(10), 3);
sum('second', 4, 5);
