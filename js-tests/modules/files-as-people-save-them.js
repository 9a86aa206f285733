// A byte order mark, CRLF, a shebang, no text at all and any language work in every kind of module.
const { at, href } = require('../scratch.cjs').scratch({
  'mark.js': '\ufeffmodule.exports = "mark"',
  'mark.mjs': '\ufeffexport default "mark"',
  'mark.json': '\ufeff{\r\n"a": "日本語"\r\n}\r\n',
  'shebang.js': '#!/usr/bin/env node\r\nmodule.exports = `a\r\nb` // no newline',
  'shebang.mjs': '#!/usr/bin/env node\nconst a = 1\nexport { a } // no semicolon',
  'empty.js': '',
  'empty.mjs': '',
  'Ünï cödé.js': 'const 変数 = "😀"; module.exports = 変数',
  'latin1.js': Buffer.from('module.exports = 1 // caf\xe9', 'latin1'),
  'typed/package.json': '\ufeff{ "type": "module" }\r\n',
  'typed/this.js': 'console.log(this)',
  'node_modules/marked/package.json': '\ufeff{\r\n"main": "main.js"\r\n}',
  'node_modules/marked/main.js': 'module.exports = "package"',
  'user.js': 'module.exports = require("marked")',
});
const names = ['mark.js', 'mark.mjs', 'mark.json', 'shebang.js', 'shebang.mjs', 'empty.js', 'empty.mjs', 'Ünï cödé', 'latin1'];
for (const name of [...names, 'typed/this', 'user']) console.log(JSON.stringify(require(at(name))));
import(href('Ünï cödé.js')).then((module) => console.log(module.default));
