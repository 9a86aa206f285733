const numbers = (length) => Array.from({ length }, (_, index) => index);
for (const length of [0, 1, 2, 5, 7, 8, 40]) console.log(numbers(length).sort(() => random(100) - 49.5));
console.log([3, 1, 2, 10].sort((a, b) => a > b), [3, 1, 2, 10].sort((a, b) => (a > b ? 1 : -1)), [1, 2, 3].sort(() => -1));
const records = numbers(1000).map((index) => ({ index, key: random(20) }));
const sorted = records.toSorted((a, b) => a.key - b.key);
console.log(sorted.every((b, index) => { const a = sorted[index - 1]; return !a || (a.key - b.key || a.index - b.index) < 0; }));
console.log(new Set(numbers(1000).sort(() => random(100) - 49.5)).size, new Set(Int32Array.from(numbers(1000)).sort(() => random(100) - 49.5)).size);
