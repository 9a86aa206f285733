// Tools add extensions and replace the steps of require.
const Module = require('node:module');
const { at } = require('../scratch.cjs').scratch({ 'note.txt': 'hello', 'user.js': 'module.exports = require("clock")' });
require.extensions['.txt'] = (module, file) => module._compile(`module.exports = "${require('fs').readFileSync(file)}!"`, file);
console.log(require(at('note')));
const load = Module._load;
Module._load = (request, ...rest) => (request === 'clock' ? 'a fake' : load(request, ...rest));
console.log(require(at('user')), module instanceof Module);
console.log(['fs', 'node:test', 'test', 'node:nope'].map(Module.isBuiltin), Module.builtinModules.includes('fs/promises'));
console.log(process.getBuiltinModule('node:path') === require('path'), process.getBuiltinModule('nope'), require.resolve('fs'));
