// Short replies compressed one by one, then a log through a pipeline and back.
const { pipeline } = require('node:stream/promises');
const zlib = require('node:zlib');
const reply = (id) => JSON.stringify({ id, items: Array(20).fill({ name: `item ${id}`, done: false }) });
let total = 0;
for (let i = 0; i < 5000; i++) total += zlib.gunzipSync(zlib.gzipSync(reply(i))).length;
const page = Buffer.from(Array.from({ length: 100 }, (_, i) => reply(i)).join('\n'));
pipeline(Array(400).fill(page), zlib.createGzip(), zlib.createGunzip(), async (chunks) => {
  for await (const chunk of chunks) total += chunk.length;
  console.log(total);
});
