const fs = require('fs');
const os = require('os');
process.chdir(require('../scratch.cjs').scratch({ f: 'hello', 'd/s/x': '' }).at());
const show = (run) => Promise.try(run).then(console.log, (error) => console.log(error.name, error.code, error.message));
const signal = AbortSignal.abort();

(async () => {
  fs.symlinkSync('s', 'd/link');
  for (const readdir of [fs.readdirSync, fs.promises.readdir]) await show(async () => (await readdir('d', { recursive: true })).sort());
  await show(async () => (await Array.fromAsync(fs.opendirSync('d', { recursive: true }))).map(({ name }) => name).sort());
  await show(() => fs.opendirSync('d', { bufferSize: 0 }));
  for (const read of [fs.readFileSync, fs.promises.readFile]) {
    for (const buffer of [Buffer.alloc(6), Buffer.alloc(2), 1, (size) => Buffer.alloc(size), () => 1]) {
      await show(async () => [await read('f', { buffer }), buffer]);
    }
    await show(() => read('f', { buffer: Buffer.alloc(9), encoding: 'hex' }));
  }
  const { username } = os.userInfo({ encoding: 'buffer' });
  console.log(Buffer.isBuffer(username), os.userInfo({ encoding: 'hex' }).username === username.toString('hex'));
  await show(() => fs.promises.stat('f', { signal }));

  // None of these may touch `f`.
  for (const options of [{ encoding: 'bad' }, { signal: 1 }, { signal }, { flush: 1 }, 5]) {
    await show(() => fs.promises.writeFile('f', ['a'], options));
    await show(() => fs.promises.appendFile('f', 'a', options));
  }
  const { open, close, write } = fs;
  for (const options of [{ fs: { open, close } }, { fs: { open, write } }, { fs: { open, close, write }, flush: true }]) {
    await show(() => fs.createWriteStream('f', options));
  }
  await show(() => fs.writeFileSync('f', 'a', 'buffer'));
  await show(() => fs.writeSync(fs.openSync('f', 'r+'), 'abc', 0, 'hex'));
  for (const options of [{ maxRetries: -1 }, { retryDelay: 'a' }]) await show(() => fs.rmSync('f', options));
  await show(() => fs.promises.rm('d/.', { recursive: true }));
  await fs.promises.rm('d/link/', { recursive: true }).catch(() => {});
  console.log(fs.readFileSync('f', 'utf8'), fs.existsSync('d/s/x'));
})();
