// Tables of rows, columns and collections, aligned for wide characters.
console.table([
  { name: '東京', size: 1 },
  { name: 'Oslo', extra: [1, 2, 3, 4] },
  'loose',
  { 1: { a: 1, b: 2, c: 3 } },
]);
console.table({ first: { a: 1, b: 2 }, second: { b: 3 } }, ['b', 'absent']);
console.table(new Map([['key', { deep: { er: 1 } }]]));
console.table(new Set(['😀', 'e\u0301']).values());
console.table([]);
console.table('not tabular');
