// Imports take names from CommonJS as its text suggests, and it runs in its turn.
import { scratch } from '../scratch.cjs';

const { href, failed } = scratch({
  'first.mjs': 'console.log("first")',
  'plain.cjs': `console.log("second"); exports.a = 1; module.exports.b = 2; exports['c d'] = /'/.source;
    Object.defineProperty(exports, 'e', { value: \`\${{ x: 5 }.x} exports.no = 1\` }); // exports.never = 1`,
  'main.mjs': 'import "./first.mjs"; import all, { a, b } from "./plain.cjs"; console.log(a, b, all.a)',
  'literal.cjs': 'const x = 1, y = 2; module.exports = { x, z: y, ...require("./plain.cjs"), stops: 3, y }',
  'passed.cjs': 'module.exports = require("./literal.cjs")',
  'throws.cjs': 'throw new RangeError("from CommonJS")',
  'via.mjs': 'import "./throws.cjs"',
});
await import(href('main.mjs'));
for (const name of ['plain.cjs', 'passed.cjs']) {
  const { default: _, 'module.exports': __, ...named } = await import(href(name));
  console.log(named);
}
await import(href('via.mjs')).catch(failed);
await import(href('throws.cjs')).catch(failed);
