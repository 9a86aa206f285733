// A package of 1,000 small CommonJS files that require one another.
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const folder = fs.mkdtempSync(join(tmpdir(), 'load-modules-'));
for (let i = 0; i < 1000; i++) {
  const needs = [2 * i + 1, 2 * i + 2].filter((next) => next < 1000).map((next) => `require('./m${next}')`);
  const source = `'use strict';
    const parts = [${needs}];
    class Part { count() { return parts.reduce((sum, part) => sum + part.count(), 1); } }
    module.exports = new Part();`;
  fs.writeFileSync(join(folder, `m${i}.js`), source);
}
console.log(require(join(folder, 'm0')).count());
fs.rmSync(folder, { recursive: true });
