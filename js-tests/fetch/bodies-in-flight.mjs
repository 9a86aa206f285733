// Bodies on their way: backpressure, cancelling, signals and the reuse of connections.
import { once } from 'node:events';
import http from 'node:http';
import { gzipSync } from 'node:zlib';

const BIG = Buffer.alloc(3e6, 'abc');
let connections = 0;
const server = http.createServer((request, response) => {
  response.on('close', () => server.emit(`closed ${request.url}`, response.writableFinished));
  if (request.url === '/echo') return request.pipe(response.writeHead(200, { 'content-type': request.headers['content-type'] ?? 'a/b' }));
  if (request.url === '/endless') return response.write('first');
  if (request.url === '/gzip') return response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(BIG));
  response.end(request.url === '/big' ? BIG : 'short');
}).on('connection', () => connections++).listen(0, '127.0.0.1');
await once(server, 'listening');
const get = (path, init) => fetch(`http://127.0.0.1:${server.address().port}${path}`, init);
const pause = () => new Promise((resolve) => setTimeout(resolve, 20));

for (let count = 0; count < 3; count++) await get('/').then(pause);
console.log('connections for bodies that nobody read:', connections);

for (const path of ['/big', '/gzip']) {
  const response = await get(path);
  const copy = response.clone();
  console.log(path, BIG.equals(await response.bytes()), BIG.equals(Buffer.concat(await Array.fromAsync(copy.body))));
}
console.log('echo', BIG.equals(await (await get('/echo', { method: 'PUT', body: new Blob([BIG]).stream(), duplex: 'half' })).bytes()));

const form = new FormData();
form.append('file', new Blob(['a\r\n']), 'a.txt');
console.log('form', JSON.stringify(await (await (await get('/echo', { method: 'POST', body: form })).formData()).get('file').text()));

const { readable, writable } = new TextEncoderStream();
const writer = writable.getWriter();
writer.write('ping');
const talk = (await get('/echo', { method: 'POST', body: readable, duplex: 'half' })).textStream().getReader();
console.log('duplex', await talk.read());
writer.close();
console.log('duplex', await talk.read());

let closed = once(server, 'closed /endless');
const reader = (await get('/endless')).body.getReader({ mode: 'byob' });
console.log(await reader.read(new Uint8Array(2)));
await reader.cancel();
console.log('finished after a cancel:', ...(await closed));

for (const path of ['/endless', '/']) {
  const aborter = new AbortController();
  const response = await get(path, aborter);
  await pause();
  aborter.abort();
  console.log('aborted before reading', path, await response.text().catch((error) => error.name));
}

const aborter = new AbortController();
const early = get('/', aborter);
aborter.abort('at once');
console.log(await early.catch((reason) => reason));

server.close();
server.closeAllConnections();
