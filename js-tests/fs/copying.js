// Every kind of file copied onto every other. A copy replaces only what it was asked to.
const fs = require('fs');
const { at, hide } = require('../scratch.cjs').scratch();
const kinds = {
  nothing() {},
  file(name) { fs.writeFileSync(name, name); fs.linkSync(name, `${name}-twin`); },
  folder(name) { fs.mkdirSync(name); fs.writeFileSync(`${name}/${name}`, name); },
  'link to a file'(name) { kinds.file(`${name}-real`); fs.symlinkSync(`${name}-real`, name); },
  'link to a folder'(name) { kinds.folder(`${name}-real`); fs.symlinkSync(`${name}-real`, name); },
  'broken link'(name) { fs.symlinkSync('lost', name); },
};
const content = (name, stat = fs.lstatSync(name)) => stat.isSymbolicLink() ? `>${fs.readlinkSync(name).split('/').pop()}`
  : stat.isFile() ? `=${fs.readFileSync(name)}` : `{${fs.readdirSync(name).map((inner) => inner + content(`${name}/${inner}`))}}`;
const enter = () => process.chdir(fs.mkdtempSync(at('in')));
const attempt = (run) => Promise.try(run).then(() => 'done', (error) => `${error.name} ${error.code} ${hide(error.message)}`);

(async () => {
  for (const from of Object.keys(kinds)) for (const to of Object.keys(kinds)) {
    const results = new Set();
    for (const options of [{}, { force: false }, { force: false, errorOnExist: true }, { dereference: true }]) {
      enter();
      kinds[from]('a');
      kinds[to]('b');
      const before = content('.');
      const code = await fs.promises.cp('a', 'b', { recursive: true, ...options }).then(() => 'done', (error) => error.code);
      const targets = fs.readdirSync('.').filter((name) => name[0] === 'b');
      results.add(`${code} ${content('.') === before ? 'unchanged' : targets.map((name) => name + content(name))}`);
    }
    console.log(from, 'onto', `${to}:`, [...results].join(' | '));
  }
  for (const cp of [fs.cpSync, fs.promises.cp]) {
    enter();
    kinds.file('f');
    kinds.file('g');
    kinds.folder('d');
    kinds.folder('e');
    const recursive = true;
    for (const args of [
      ['f', 'f-twin'], ['d', 'd/in', { recursive }], ['d', 'new'], ['d', 'f', { recursive }], ['f', 'd'], ['f', 'f/x'],
      ['d', 'e', { recursive, force: false, errorOnExist: true }], ['f', 'g', { force: 1 }], ['f', 'g', { mode: 9 }],
      ['f', 'g', { filter: 1 }], ['f', 'g', { filter: async () => false }], ['f', 'g', { dereference: true, verbatimSymlinks: true }],
      ['f', 'g', { mode: fs.constants.COPYFILE_EXCL }], ['/dev/null', 'deep/er/empty'],
    ]) console.log(await attempt(() => cp(...args)));
    console.log(content('.'));
  }
  console.log(await attempt(() => fs.cp('f', 'g', { force: 1 }, () => console.log('never'))));
})();
