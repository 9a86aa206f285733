const cell = new Int32Array(new SharedArrayBuffer(4));
const start = performance.now();
setTimeout(() => console.log('timer'));
console.log(Atomics.wait(cell, 0, 0, 30), performance.now() - start >= 29);
console.log(Atomics.wait(cell, 0, 1), Atomics.wait(cell, 0, 0, -1), Atomics.notify(cell, 0));
for (const [array, index] of [[new Int32Array(1), 0], [cell, 1]]) {
  try {
    Atomics.wait(array, index, 0, 0);
  } catch (error) {
    console.log(error.name);
  }
}
console.log(typeof globalThis.TypedArray);
