// The results and errors of `wait`, `waitAsync` and `notify`, and whom a notification wakes.
const memory = new SharedArrayBuffer(16);
const [small, large] = [new Int32Array(memory), new BigInt64Array(memory)];

console.log(Atomics.wait(small, 0, 1), Atomics.wait(small, 0, 2 ** 32, 0), Atomics.wait(large, 1, 0n, 2));
console.log(Atomics.waitAsync(small, 0, 1), Atomics.waitAsync(large, 0, 0n, 0), Atomics.notify(new Int32Array(1), 0));
for (const call of [
  () => Atomics.wait(new Int32Array(1), 0, 0),
  () => Atomics.waitAsync(new Uint8Array(memory), 0, 0),
  () => Atomics.wait(small, 4, 0),
  () => Atomics.wait(large, 0, 0),
  () => Atomics.notify({}, 0),
]) {
  try {
    call();
  } catch (error) {
    console.log(error.name);
  }
}

for (const name of ['first', 'second', 'third']) {
  Atomics.waitAsync(small, 2, 0, name === 'third' ? 30 : undefined).value.then((how) => console.log(name, how));
}
Atomics.waitAsync(small, 3, 0).value.then(() => console.log('never'));
console.log(Atomics.notify(small, 2, -1), Atomics.notify(new Int32Array(memory, 8), 0, 1), Atomics.notify(large, 1, 1));
setTimeout(() => console.log(Atomics.notify(small, 2)), 150);
