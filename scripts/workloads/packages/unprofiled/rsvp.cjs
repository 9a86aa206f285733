const RSVP = require('rsvp');

const items = Array.from({ length: 2000 }, (_, i) => i);
const work = (item) => RSVP.hash({ a: RSVP.resolve(item % 5), b: item % 3 }).then(({ a, b }) => a + b);
const round = (left, sum) =>
  left === 0 ? sum : RSVP.all(items.map(work)).then((all) => round(left - 1, all.reduce((a, b) => a + b, sum)));
round(120, 0).then(console.log);
