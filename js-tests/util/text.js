// styleText, stripVTControlCharacters, parseEnv, diff and the names of system errors.
const util = require('node:util');

const always = { validateStream: false };
const styled = util.styleText(
  ['bold', 'red'],
  `a${util.styleText('blue', 'b', always)}c${util.styleText('dim', 'd', always)}e`,
  always,
);
console.log([
  styled,
  util.styleText('#f80', 'hex', always),
  util.stripVTControlCharacters(`${styled}\x1b]8;;http://a\x07link\x1b[2K`),
]);
console.log(
  util.parseEnv('B=2 # note\r\n# skip=1\nexport A="x\\ny"\nC=\'two\nlines\'\nno value\nD='),
);
console.log(util.diff('abc', 'axc'), util.diff(['a', 'b'], ['b']));
console.log(
  util.getSystemErrorName(-2),
  util.getSystemErrorMessage(-13),
  util.getSystemErrorName(-9999),
  util.getSystemErrorMap().get(-17),
);
console.log(
  util.toUSVString('a\ud800'),
  util.debuglog('quiet').enabled,
  util.getCallSites()[0].lineNumber,
);
