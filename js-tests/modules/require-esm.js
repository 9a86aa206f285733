// require runs an ES module at once, unless it awaits or is already running.
const { at, href, failed } = require('../scratch.cjs').scratch({
  'counter.mjs': 'export let count = 0; export const add = () => count++',
  'default.mjs': 'export default 1; export * from "./counter.mjs"',
  'replaced.mjs': 'const value = "instead"; export { value as "module.exports" }',
  'awaits.mjs': 'console.log("started"); await 0; export const done = true',
  'above.mjs': 'import "./awaits.mjs"',
  'cycle.mjs': 'import "./back.cjs"',
  'back.cjs': 'require("./cycle.mjs")',
  'itself.mjs': 'import { createRequire } from "module"; createRequire(import.meta.url)("./itself.mjs")',
  'throws.mjs': 'throw new TypeError("from the module")',
  'lacks.mjs': 'import { nope } from "./counter.mjs"',
  'lacks-builtin.mjs': 'import { nope } from "node:fs"',
});
const counter = require(at('counter.mjs'));
counter.add();
console.log(counter, require(at('default.mjs')), require(at('replaced.mjs')));
for (const name of ['above', 'cycle', 'itself', 'throws', 'throws', 'lacks', 'lacks-builtin']) {
  try {
    require(at(`${name}.mjs`));
  } catch (error) {
    failed({ name: error.name, code: error.code, message: error.message.split('. ')[0] });
  }
}
import(href('counter.mjs')).then((same) => console.log(same === counter));
import(href('awaits.mjs')).then((module) => console.log(module.done));
