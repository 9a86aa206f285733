// Helpers for the tests that need files.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

// Makes a temporary folder with these files in it, which goes away at exit.
exports.scratch = (files = {}) => {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'jsrun test é-')));
  process.on('exit', () => fs.rmSync(root, { recursive: true }));
  const at = (name = '') => path.join(root, name);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  }
  const href = (name = '') => require('node:url').pathToFileURL(at(name)).href;
  const hide = (text) => String(text).replaceAll(href(), 'URL').replaceAll(root, 'ROOT');
  const failed = (error) => console.log(error.name, error.code, hide(error.message.split('\n')[0]));
  return { at, href, hide, failed };
};

// Prints what each function returns or throws.
exports.attempt = (...functions) => {
  for (const run of functions) {
    try {
      console.log(run());
    } catch (error) {
      console.log(error.name, error.code, error.message);
    }
  }
};
