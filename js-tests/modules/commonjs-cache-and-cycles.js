// A module runs once, a cycle sees unfinished exports, and a module that throws is forgotten.
const { at, hide, failed } = require('../scratch.cjs').scratch({
  'a.js': 'exports.early = 1; require("./b"); exports.late = 2; console.log(module.loaded, this === exports)',
  'b.js': 'console.log(Object.keys(require("./a")), module.parent.id.endsWith("a.js"), require.main === module)',
  'flaky.js': 'if (!globalThis.tried) throw new Error(globalThis.tried = "first time"); module.exports = "second time"',
  'early.js': 'exports.a = 1; return; exports.b = 2',
  'data.json': '{ "n": [1, 2] }',
  'folder/index.js': 'module.exports = [__filename, __dirname, require("..")]',
  'index.js': 'module.exports = "outer"',
});
console.log(require(at('a')) === require(at('a.js')), require.main === module, module.id);
try {
  require(at('flaky'));
} catch (error) {
  failed(error);
}
console.log(require(at('flaky')), require(at('early')), require(at('data')), hide(require(at('folder'))));
const first = require(at('data'));
delete require.cache[require.resolve(at('data'))];
console.log(require(at('data')) === first, module.children.map((child) => require('path').basename(child.id)));
try {
  require(at('later'));
} catch (error) {
  failed(error);
}
require('fs').writeFileSync(at('later.js'), 'module.exports = "written since"');
console.log(require(at('later')));
