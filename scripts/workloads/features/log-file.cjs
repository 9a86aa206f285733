// A log written line by line through a stream, and read back with `for await`.
const { once } = require('node:events');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { createInterface } = require('node:readline');

(async () => {
  const file = join(tmpdir(), `log-file-${process.pid}`);
  const log = fs.createWriteStream(file);
  for (let i = 0; i < 2e5; i++) if (!log.write(`${i},name ${i},some more text\n`)) await once(log, 'drain');
  await once(log.end(), 'close');
  let characters = 0;
  for await (const line of createInterface({ input: fs.createReadStream(file) })) characters += line.length;
  fs.unlinkSync(file);
  console.log(characters);
})();
