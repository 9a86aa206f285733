const fs = require('fs');
const folder = fs.mkdtempSync(`${require('os').tmpdir()}/jsrun-`);
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
setTimeout(() => console.log('timeout'), 12);
fs.writeFile(`${folder}/new`, '', () => fs.stat(folder, () => fs.stat(folder, () => console.log('stat'))));
console.log(fs.existsSync(`${folder}/new`));
