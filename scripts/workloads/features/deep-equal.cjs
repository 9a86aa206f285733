const assert = require('node:assert');

const rows = Array.from({ length: 1000 }, (_, id) => ({
  id,
  tags: ['a', 'b'],
  seen: new Set([id]),
  at: new Date(id),
}));
for (let i = 0; i < 50; i++) assert.deepStrictEqual(structuredClone(rows), rows);
