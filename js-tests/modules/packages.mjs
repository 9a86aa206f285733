// Packages resolve by exports, conditions, patterns, imports, main and their own name.
import { createRequire } from 'node:module';
import { scratch } from '../scratch.cjs';

const json = JSON.stringify;
const { at, href, failed } = scratch({
  'package.json': json({ name: 'app', exports: './self.cjs', imports: { '#own/*': './*.cjs', '#dep': 'old' } }),
  'self.cjs': 'module.exports = "self"',
  'importer.mjs': 'export default (name) => import(name)',
  'node_modules/dual/package.json': json({
    type: 'module',
    exports: {
      '.': { browser: './none.js', import: './esm.js', require: './cjs.cjs' },
      './parts/*': './lib/*.js',
      './parts/secret': null,
    },
  }),
  'node_modules/dual/esm.js': 'export default "as a module"',
  'node_modules/dual/cjs.cjs': 'module.exports = "as CommonJS, with " + require("old")',
  'node_modules/dual/lib/one.js': 'export default "part one"',
  'node_modules/dual/node_modules/old/index.js': 'module.exports = "the nested old"',
  'node_modules/old/package.json': json({ main: 'lib/main' }),
  'node_modules/old/lib/main.js': 'module.exports = "old"',
  'node_modules/@scope/untyped/index.js': 'const name = "detected"\nexport { name as default }',
});
const require = createRequire(at('requirer.cjs'));
const { default: load } = await import(href('importer.mjs'));
const names = ['dual', 'dual/parts/one', 'dual/parts/secret', 'dual/esm.js', 'old', 'old/lib/main', '@scope/untyped'];
for (const name of [...names, 'app', '#own/self', '#dep', '#nope', 'absent', 'node:absent']) {
  console.log(`-- ${name}`);
  try {
    console.log(require(name));
  } catch (error) {
    console.log(error.name, error.code);
  }
  await load(name).then((module) => console.log(module.default), failed);
}
