// Small files, written, described and read in each of the three forms.
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { promisify } = require('node:util');

const folder = fs.mkdtempSync(join(tmpdir(), 'file-calls-'));
const forms = [(name) => fs[`${name}Sync`], (name) => promisify(fs[name]), (name) => fs.promises[name]];

async function main() {
  let total = 0;
  for (const form of forms) {
    const [append, stat, read] = ['appendFile', 'stat', 'readFile'].map(form);
    for (let i = 0; i < 1500; i++) {
      const file = join(folder, `${i % 100}.txt`);
      await append(file, `line ${i}\n`);
      total += (await stat(file)).size + (await read(file, 'utf8')).length;
    }
  }
  fs.rmSync(folder, { recursive: true });
  console.log(total);
}
main();
