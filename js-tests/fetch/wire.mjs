// What fetch sends, and what it makes of each kind of answer.
import { once } from 'node:events';
import net from 'node:net';
import zlib from 'node:zlib';

let reply;
let received = '';
const sockets = [];
const server = net.createServer((socket) => {
  sockets.push(socket);
  let request = '';
  socket.on('error', () => {}).setEncoding('latin1').on('data', (data) => {
    request += data;
    const [head, body] = request.split(/\r\n\r\n(.*)/s);
    const isWhole = /chunked/.test(head) ? body?.endsWith('0\r\n\r\n') : body?.length >= (/content-length: (\d+)/.exec(head)?.[1] ?? 0);
    if (!isWhole) return;
    received += request;
    reply(socket, head);
    request = '';
  });
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = server.address();

const OK = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi';
const USUAL = /accept: \*\/\*\r\naccept-language: \*\r\nsec-fetch-mode: cors\r\nuser-agent: node\r\naccept-encoding: gzip, deflate/g;
const streamed = (...chunks) => ({ method: 'POST', duplex: 'half', body: ReadableStream.from(chunks) });
const plain = (text) => text.replaceAll(port, 'PORT');

async function outcome(init, answer) {
  received = '';
  reply = typeof answer === 'string' ? (socket) => socket.end(answer, 'latin1') : answer;
  try {
    const response = await fetch(`http://127.0.0.1:${port}/p?q#h`, init);
    const { status, type, url, redirected, headers, body } = response;
    return [status, type, plain(url), redirected, JSON.stringify([...headers]), body && JSON.stringify(await response.text())].join(' ');
  } catch ({ message, cause }) {
    return `${message}: ${cause.name} ${cause.code} ${cause.name === 'HTTPParserError' ? '' : cause.message}`;
  }
}
async function sends(name, init, answer = (socket) => socket.write(OK)) {
  console.log(`${name}: ${await outcome(init, answer)}`);
  console.log(`  ${JSON.stringify(plain(received).replace(USUAL, 'USUAL'))}`);
}
const gets = async (name, answer, init) => console.log(`${name}: ${await outcome(init, answer)}`);

await sends('GET');
await sends('own headers', { method: 'POST', body: 'é', headers: { 'X-A': '1', Host: 'other', Accept: 'a', 'sec-fetch-mode': 'x' } });
for (const method of ['PUT', 'DELETE']) await sends(`empty ${method}`, { method });
await sends('own method', { method: 'purge', headers: { range: 'bytes=0-1', 'Accept-Encoding': 'br', connection: 'keep-alive' } });
await sends('stream', streamed(Buffer.from('a'), 'b'));
await sends('empty stream', streamed());
await sends('stream of known length', { ...streamed('a'), headers: { 'content-length': 1 } });
for (const headers of [{ range: 'bytes=0-1' }, { 'if-none-match': 'a' }]) await sends(JSON.stringify(headers), { headers });
await sends('referrer', { referrer: 'http://b.test/secret', cache: 'no-cache' });
await sends('HEAD', { method: 'HEAD' }, 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n');
for (const headers of [{ upgrade: 'a' }, { expect: '100-continue' }, { a: '\x01' }, { 'content-length': 'x' }]) await gets(JSON.stringify(headers), OK, { headers });
await gets('stream too short', OK, { ...streamed('a'), headers: { 'content-length': 3 } });
await gets('stream that fails', OK, { ...streamed(), body: new ReadableStream({ pull() { throw new RangeError('broken'); } }) });

const closing = (head, body = '') => `HTTP/1.1 ${head}\r\nConnection: close\r\n\r\n${body.toString('latin1')}`;
await gets('hang-up', (socket) => socket.destroy());
await gets('reset', (socket) => socket.resetAndDestroy());
await gets('rubbish', 'nonsense\r\n\r\n');
await gets('cut short', 'HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhi');
await gets('bad chunk', 'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n');
await gets('ended by close', closing('200 OK\r\nA: 1\r\nA: \xe9\r\nSet-Cookie: a\r\nSet-Cookie: b', 'hi'));
await gets('huge head', closing(`200 OK\r\nA: ${'a'.repeat(20000)}`));
await gets('upgrade', 'HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: a\r\n\r\n');
await gets('hints, then nothing', `HTTP/1.1 103 Hints\r\n\r\n${closing('204 Empty')}`);

const encoded = (coding, bytes) => gets(`coding ${coding}`, closing(`200 OK\r\nContent-Encoding: ${coding}`, bytes));
await encoded('deflate', zlib.deflateSync('hi'));
await encoded('deflate', zlib.deflateRawSync('hi'));
await encoded('GZIP, br', zlib.brotliCompressSync(zlib.gzipSync('hi')));
for (const bytes of [zlib.gzipSync('hi').subarray(0, -4), '', 'nonsense']) await encoded('gzip', bytes);
await encoded('gzip, other', 'hi');
await encoded('br,br,br,br,br,br', 'hi');

const moved = (status, location) => (socket, head) =>
  socket.end(head.includes(' /p?q') ? closing(`${status} Moved${location ? `\r\nLocation: ${location}` : ''}`, 'x') : closing('200 OK', 'hi'));
for (const redirect of ['manual', 'error']) await gets(`redirect: ${redirect}`, moved(302, '/n'), { redirect });
for (const location of ['', '/p?q', 'ftp://a.test', 'http://[']) await gets(`to "${location}"`, moved(302, location));
await gets('to a port of another protocol', moved(302, 'http://127.0.0.1:6000'));
await sends('to an empty query', undefined, moved(302, '/n?'));
await sends('misdirected', undefined, closing('421 Misdirected'));
const secret = { method: 'POST', body: 'a', headers: { authorization: 'a', cookie: 'c' } };
await sends('302', secret, moved(302, '/é'));
await sends('307 to another origin', secret, moved(307, `http://localhost:${port}`));

server.close();
for (const socket of sockets) socket.destroy();
