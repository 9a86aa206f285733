const Module = require('node:module');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tools-')));
const files = { 'package.json': '{}', 'src/a.js': '', 'node_modules/@a/b/package.json': '{"exports":"./x.js"}', 'node_modules/@a/b/x.js': '' };
for (const [name, text] of Object.entries(files)) {
  fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  fs.writeFileSync(path.join(root, name), text);
}
const show = (...found) => console.log(found.map((it) => it && it.replace(root, '')));
const asker = `${root}/src/a.js`;
show(Module._findPath('@a/b', [`${root}/node_modules`]), Module._findPath('./a', [`${root}/src`]), Module._findPath('none', [root]));
show(Module._findPath(`${root}/src/a`), Module.findPackageJSON('./a.js', asker), Module.findPackageJSON('@a/b', asker));
try {
  Module.findPackageJSON('none', asker);
} catch (error) {
  console.log(error.code);
}
fs.rmSync(root, { recursive: true });

console.log(Module._resolveLookupPaths('./x', module)[0] === __dirname, Module._resolveLookupPaths('x', module)[0] === module.paths[0]);
console.log(require('node:vm').runInThisContext(Module.wrap('return __dirname // end'))(1, 2, 3, 4, 5), Module.constants.compileCacheStatus.DISABLED);
Module.setSourceMapsSupport(false);
console.log(Module.getSourceMapsSupport().enabled, process.sourceMapsEnabled);
