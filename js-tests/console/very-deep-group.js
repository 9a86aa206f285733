// Indentation has no limit of its own.
const { Writable } = require('node:stream');
const stdout = new Writable({ write: (chunk) => console.log(chunk.length) });
const deep = new console.Console({ stdout, groupIndentation: 1000 });
for (let level = 0; level < 70; level++) deep.group();
deep.log('a\nb');
