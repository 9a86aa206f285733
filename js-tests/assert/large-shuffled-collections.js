// Members pair off in any order, also those that look different and are equal.
const { isDeepStrictEqual } = require('node:util');
const jobs = (pick) => Array.from({ length: 2000 }, (_, at) => ({ id: pick(at), tags: [pick(at) % 3] }));
const [sorted, shuffled] = [jobs((at) => at), jobs((at) => (at * 7) % 2000)];
const same = (extra, other) => isDeepStrictEqual(new Set([...sorted, ...extra]), new Set([...other, ...shuffled]));
console.log(same([], []), same([{ id: 1, tags: [] }], [{ id: 1, tags: [1] }]));
console.log(same([{ get a() { return 1; } }, { b: [1] }, { b: [2] }], [{ b: [2] }, { b: [1] }, { a: 1 }]));
