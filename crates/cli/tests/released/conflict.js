const fs = require('fs');
const folder = fs.mkdtempSync(`${require('os').tmpdir()}/jsrun-`);
process.on('exit', () => {
  console.log(fs.readFileSync(`${folder}/shared`, 'utf8'));
  fs.rmSync(folder, { recursive: true });
});
for (const text of ['first', 'second']) fs.writeFile(`${folder}/shared`, text, () => {});
