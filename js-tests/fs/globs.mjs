import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'globs-'));
for (const file of ['x.js', 'x.test.js', 'n1', 'n2', '.dot', 'a/y.js', 'a/b/z.ts', 'a/b/c/w.txt', 'a/.h/i.js', 'd/e.js']) {
  fs.mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
  fs.writeFileSync(path.join(cwd, file), '');
}
fs.symlinkSync('a', path.join(cwd, 'l'));

const patterns = `** **/*.js a/** */ a/**/ ./a/* */../x.js l/** **/b/* a//b a/./b .* **/.h/* **/*.{js,ts} {a,d}/* n{1..3} n[0-9] n[!1]
  n[[:digit:]] ? x.* !(*.test).js @(a|d) +(n|1|2) *(a|l)/y.js x?(.test).js missing/* x.js/* a/**/**/*.txt [ +( a/*/*`.split(/\s+/);
for (const pattern of patterns) console.log(pattern, '→', fs.globSync(pattern, { cwd }).sort().join(' '));

for (const exclude of [['a/b'], ['**/*.js', 'd/**']])
  console.log(fs.globSync('**/*', { cwd, exclude }).sort().join(' '));
console.log(fs.globSync('**/*.{js,ts}', { cwd, exclude: (name) => name === 'b' }).sort().join(' '));
console.log(fs.globSync('**/*.ts', { cwd, followSymlinks: true }).sort().join(' '));
console.log(fs.globSync(['a/*', 'a/y.js'], { cwd, withFileTypes: true }).map((it) => [it.name, it.isFile(), path.relative(cwd, it.parentPath)]).sort());
console.log(fs.globSync(`${cwd}/d/*`).map((file) => file.replace(cwd, '')));
console.log(await Array.fromAsync(fs.promises.glob('d/*', { cwd })));
await new Promise((resolve) => fs.glob('d/*', { cwd }, (...outcome) => resolve(console.log(outcome))));

const paths = ['a', 'a/', 'a/b', 'a/b/c', 'a/.h/i.js', 'a/y.js', 'x.js', 'x.test.js', '.dot', 'n1', '/a/b', ''];
for (const pattern of [...patterns.filter((it) => !it.includes('./')), '/a/*', '*'])
  console.log(pattern, paths.filter((it) => path.matchesGlob(it, pattern)).join(' '));
console.log(path.win32.matchesGlob('a\\b', 'a/*'));

const facts = fs.statfsSync(cwd, { bigint: true });
console.log(facts.constructor.name, Object.keys(facts).join(), facts.blocks >= facts.bfree, typeof (await fs.promises.statfs(cwd)).bsize);
fs.rmSync(cwd, { recursive: true });
