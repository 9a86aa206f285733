// Imports are URLs, and JSON needs its attribute.
import fs, { readFileSync, promises } from 'node:fs';
import * as path from 'path';
import { scratch } from '../scratch.cjs';

const { at, href, hide, failed } = scratch({
  'meta.mjs': 'export default import.meta',
  'a#b?.mjs': 'export default "odd name"',
  'data.json': '{ "a": 1 }',
  'note.txt': '',
  'folder/index.js': '',
  'importer.mjs': 'export default (...args) => import(args[0], args[1])',
});
console.log(readFileSync === fs.readFileSync, promises === fs.promises, path === (await import('node:path')), import.meta.main);
const { default: load } = await import(href('importer.mjs'));
const { default: meta } = await load('./meta.mjs');
console.log(hide([meta.url, meta.filename, meta.dirname, meta.main, meta.resolve('./x'), meta.resolve('fs')]));
fs.symlinkSync(at('meta.mjs'), at('link.mjs'));
console.log((await load('./link.mjs')).default === meta, hide((await load('./meta.mjs?v=2')).default.url));
const json = { with: { type: 'json' } };
for (const args of [
  ['./a%23b%3F.mjs'], ['./data.json', json], ['./data.json'], ['./meta.mjs', json], ['./meta.mjs', { with: { type: 'css' } }],
  ['./note.txt'], ['./folder'], ['./meta'], ['data:text/javascript,export default 6*7'], ['ftp://localhost/x'],
]) {
  await load(...args).then((module) => console.log(module.default), failed);
}
