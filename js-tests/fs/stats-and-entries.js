// Stats and Dirent describe files, links and folders, and relative paths follow process.chdir.
const fs = require('node:fs');
const { at, href, hide } = require('../scratch.cjs').scratch({ 'folder/file': 'abc' });

process.chdir(at('folder'));
fs.symlinkSync('file', 'link');
fs.utimesSync('link', new Date(1500), 2.25);
fs.chmodSync('file', 0o640);
const stats = fs.statSync(new URL(href('folder/link')));
console.log(hide(process.cwd()), stats instanceof fs.Stats, stats.isFile(), stats.size, stats.mode.toString(8), stats.atime, stats.mtimeMs);
console.log(fs.lstatSync('link').isSymbolicLink(), fs.statSync(Buffer.from('file'), { bigint: true }).mtimeNs);
console.log(fs.statSync('absent', { throwIfNoEntry: false }), fs.existsSync('../folder'), fs.existsSync('a\0'));
console.log(fs.readdirSync('..', { withFileTypes: true, recursive: true }), fs.readdirSync('.', 'buffer'));
(async () => {
  const names = [];
  for await (const entry of await fs.promises.opendir('.')) names.push(`${entry.name} ${entry.isFile()}`);
  console.log(names.sort());
})();
