// Each operation gives the same result or error synchronously, with a callback and as a promise.
const fs = require('node:fs');
const { promisify } = require('node:util');
const { scratch } = require('../scratch.cjs');

const forms = [(name) => async (...args) => fs[`${name}Sync`](...args), (name) => promisify(fs[name]), (name) => fs.promises[name]];
async function story(form) {
  const { at, hide } = scratch({ 'full/inner/file': 'x' });
  const lines = [];
  for (const [name, ...args] of [
    ['writeFile', at('a'), 'café'], ['appendFile', at('a'), '2121', 'hex'], ['readFile', at('a'), 'utf8'],
    ['writeFile', at('a'), '', { flag: 'wx' }], ['truncate', at('a'), 2], ['copyFile', at('a'), at('b')],
    ['copyFile', at('a'), at('b'), fs.constants.COPYFILE_EXCL], ['copyFile', at('a'), at('a')], ['readFile', at('a')],
    ['link', at('b'), at('hard')], ['appendFile', at('hard'), Uint8Array.of(33)], ['readFile', at('b'), 'latin1'],
    ['symlink', 'full/inner', at('soft')], ['readlink', at('soft')], ['readlink', at('a')], ['realpath', at('soft/file')],
    ['symlink', 'loop', at('loop')], ['readFile', at('loop')], ['unlink', at('loop')], ['unlink', at('full')],
    ['mkdir', at('x/y')], ['mkdir', at('x/y/z'), { recursive: true }], ['mkdir', at('x'), { recursive: true }],
    ['mkdir', at('a/b'), { recursive: true }], ['rename', at('x'), at('x/y/w')], ['rename', at('x'), at('full')],
    ['rename', at('a'), at('x')], ['rename', at('full'), at('x/y/z')], ['readFile', at('soft/file')], ['unlink', at('soft')],
    ['cp', at('x/y'), at('copy'), { recursive: true }], ['rmdir', at('x')], ['rmdir', at('a')], ['rm', at('x')],
    ['rm', at('x'), { recursive: true }], ['rm', at('x')], ['rm', at('x'), { force: true }], ['access', at('x')],
    ['access', at('a'), fs.constants.X_OK], ['chmod', at('a'), '755'], ['access', at('a'), fs.constants.X_OK],
    ['stat', at('a/')], ['readdir', at('a')], ['readdir', at('copy'), { recursive: true }], ['readdir', at()],
  ]) {
    const result = await form(name)(...args).then(JSON.stringify, (error) => `${error.code} ${error.syscall} ${error.message}`);
    lines.push(hide(`${name}: ${result}`));
  }
  return lines.join('\n');
}
(async () => {
  const told = [await story(forms[0]), await story(forms[1]), await story(forms[2])];
  console.log(told[0], told[0] === told[1], told[1] === told[2]);
})();
