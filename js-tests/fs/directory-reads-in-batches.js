// Only the first read of each batch, and closing, wait for the pool.
const fs = require('fs');
const os = require('os');
const path = require('path');

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'batches-'));
for (const name of 'abc') fs.writeFileSync(path.join(root, name), '');

async function timed(title, call) {
  let hasWaited = false;
  // The end of a long chain of ticks and microtasks, which only I/O comes after.
  const chain = (left) => (left > 0 ? queueMicrotask(() => process.nextTick(chain, left - 1)) : (hasWaited = true));
  chain(20);
  const result = await call().catch((error) => error.code);
  console.log(title, result?.constructor.name ?? result, hasWaited ? 'after I/O' : 'at once');
}

(async () => {
  const dir = await fs.promises.opendir(root, { bufferSize: 2 });
  for (let count = 0; count < 4; count++) await timed('read', () => dir.read());
  await timed('close', () => dir.close());
  await timed('close again', () => dir.close());

  const busy = fs.opendirSync(root);
  const all = Promise.all([busy.read(), busy.read(), busy.read(), busy.read()]);
  try {
    busy.readSync();
  } catch (error) {
    console.log(error.code);
  }
  console.log((await all).map((entry) => entry?.name).sort());
  busy.closeSync();
  fs.rmSync(root, { recursive: true });
})();
