// Long chains of `then`, with a `catch` and a nested promise now and again.
const N = 1e6;
let done = 0;
for (let chain = 0; chain < 100; chain++) {
  let promise = Promise.resolve(0);
  for (let i = 0; i < N / 100; i++) {
    promise = i % 10 ? promise.then((n) => n + 1) : promise.then((n) => Promise.resolve(n + 1));
  }
  promise.catch(() => -1).then((n) => (done += n) === N && console.log(done));
}
