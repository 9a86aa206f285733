// The same goes for promise jobs.
setImmediate(() => process.exit(1));
let count = 0;
let chain = Promise.resolve();
(function again() {
  if (++count <= 3) console.log('job', count);
  chain = chain.then(again);
})();
