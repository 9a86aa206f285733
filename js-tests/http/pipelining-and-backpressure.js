// Responses leave in the order of their requests, and a slow reader holds up the writer.
const http = require('node:http');
const { once } = require('node:events');
const { pipeline } = require('node:stream/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const { serving, talk } = require('./peers.cjs');

const ask = (path, more = '') => `GET /${path} HTTP/1.1\r\nHost: a\r\n${more}\r\n`;
const bodies = (text) => text.match(/(?<=<)\d+/g).map(Number);

(async () => {
  const waiting = [];
  const backwards = (req, res) => {
    if (waiting.unshift(res) === 3) for (const each of waiting) each.end(`<${each.req.url.slice(1)}>`);
  };
  await serving(backwards, async (place) => {
    console.log(bodies(await talk(place, ask(1) + ask(2) + ask(3, 'Connection: close\r\n'))));
  });

  await serving((req, res) => setImmediate(() => res.end(`<${req.url.slice(1)}>`)), async (place) => {
    const many = Array.from({ length: 300 }, (_, at) => ask(at, `Padding: ${'x'.repeat(400)}\r\n`)).join('');
    const order = bodies(await talk(place, many + ask(300, 'Connection: close\r\n')));
    console.log(order.length, order.every((number, at) => number === at));
  });

  await serving((req, res) => req.pipe(res), async (place) => {
    const [piece, pieces] = [Buffer.alloc(1 << 20), 100];
    const req = http.request({ ...place, method: 'POST' });
    let [sent, received] = [0, 0];
    const sending = pipeline(function* () {
      for (; sent < pieces; sent++) yield piece;
    }, req);
    const [res] = await once(req, 'response');
    for (let before = -1; before < sent; await sleep(50)) before = sent;
    console.log('held up', sent < pieces, req.writableNeedDrain);
    for await (const chunk of res) received += chunk.length;
    await sending;
    console.log(received / piece.length);
  });
})();
