const Bluebird = require('bluebird');

const items = Array.from({ length: 10_000 }, (_, i) => i);
const round = (sum) =>
  Bluebird.map(items, (item) => Bluebird.resolve(item).then((it) => it % 9), { concurrency: 64 })
    .reduce((total, item) => total + item, sum);
Bluebird.reduce(Array.from({ length: 150 }, () => 0), round, 0).then(console.log);
