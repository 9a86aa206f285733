const { Readable, Transform, Writable, pipeline } = require('streamx');

let next = 0, sum = 0;
pipeline(
  new Readable({ read(done) { this.push(next < 400_000 ? { n: next++ } : null); done(); } }),
  new Transform({ transform({ n }, done) { done(null, { n: n % 11 }); } }),
  new Writable({ write({ n }, done) { sum += n; n === 0 ? queueMicrotask(done) : done(); } }),
  (error) => console.log(error ?? sum),
);
