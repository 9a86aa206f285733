// Which connection each request takes, and which are kept.
import { once } from 'node:events';
import http from 'node:http';

const sockets = [];
const server = http.createServer((request, response) => {
  if (request.url === '/brief') response.setHeader('keep-alive', 'timeout=2').setHeader('connection', 'keep-alive');
  response.end(`${sockets.indexOf(request.socket)}`);
}).on('connection', (socket) => sockets.push(socket)).listen(0, '127.0.0.1');
await once(server, 'listening');
const ask = async (path = '/') => (await fetch(`http://127.0.0.1:${server.address().port}${path}`)).text();
const turn = () => new Promise(setImmediate);

console.log('at once', await ask(), await ask(), await ask(), await ask());
console.log('a turn apart', await turn().then(() => ask()), await turn().then(() => ask()));
await turn();
console.log('together', ...(await Promise.all([ask(), ask(), ask()])));

await turn();
console.log('not worth keeping', await ask('/brief'));
await once(sockets[0], 'close');

sockets[1].write('HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nstale');
await once(sockets[1], 'close');
sockets[2].end();
await once(sockets[2], 'close');
await turn();
console.log('after unasked bytes and a close', await ask());
server.close();
