const async = require('neo-async');

const items = Array.from({ length: 2000 }, (_, i) => i);
const work = (item, done) =>
  async.waterfall([(next) => process.nextTick(next, null, item % 7), (n, next) => next(null, n + 1)], done);
async.timesSeries(
  250,
  (_, done) => async.mapLimit(items, 16, work, (error, all) => done(error, all.reduce((a, b) => a + b))),
  (error, sums) => console.log(error ?? sums.reduce((a, b) => a + b)),
);
