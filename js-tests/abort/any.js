const [a, b] = [new AbortController(), new AbortController()];
const inner = AbortSignal.any([a.signal, b.signal]);
AbortSignal.any([inner]).onabort = (event) => console.log('outer', event.target.reason);
inner.onabort = () => console.log('inner', inner.reason);
b.signal.onabort = () => {
  console.log('source', inner.aborted);
  a.abort('a');
};
// Enough dead followers to cause collections, which the one with a listener must survive.
for (let i = 0; i < 3000; i++) AbortSignal.any([b.signal]);
setImmediate(() => {
  b.abort('b');
  console.log(AbortSignal.any([a.signal, b.signal]).reason, AbortSignal.any([]).aborted);
});
for (const bad of [undefined, [1]]) {
  try {
    AbortSignal.any(bad);
  } catch (error) {
    console.log(error.code, error.message);
  }
}
