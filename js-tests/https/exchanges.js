const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const tls = require('node:tls');
const { identity, listen, pem } = require('../tls/fixtures.cjs');

const ca = pem('root');
const server = https.createServer(identity('server', 'middle'), async (request, response) => {
  if (request.url === '/stall') return;
  response.end(`${request.method} ${request.url} ${request.socket.encrypted} ${(await text(request)).length}`);
});
server.on('upgrade', (request, socket) => {
  socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\n');
  socket.pipe(socket);
});

async function show(request) {
  const [response] = await once(request, 'response');
  console.log(response.statusCode, await text(response), request.reusedSocket);
  await new Promise(setImmediate);
}

(async () => {
  const at = await listen(server);
  const origin = `https://127.0.0.1:${at.port}`;
  console.log(server instanceof tls.Server, server.constructor === https.Server, https.globalAgent.defaultPort);
  await show(https.get(`${origin}/first`, { ca }));
  await show(https.request({ ...at, ca, method: 'PUT' }).end('x'.repeat(1 << 20)));
  await show(https.get(new URL('/other-trust', origin), { rejectUnauthorized: false }));
  await show(https.get(`${origin}/alone`, { ca, agent: false }));
  https.globalAgent = new https.Agent({ ca, maxSockets: 1 });
  await Promise.all(['a', 'b'].map((path) => show(https.get(`${origin}/${path}`))));

  const stalled = https.get(`${origin}/stall`, { timeout: 20 });
  await once(stalled, 'timeout');
  console.log((await once(stalled.destroy(), 'error'))[0].code);

  const [, upgraded] = await once(https.get(origin, { headers: { connection: 'upgrade', upgrade: 'echo' } }), 'upgrade');
  console.log(await text(upgraded.end('echoed')));

  const pipelined = tls.connect({ ...at, ca });
  pipelined.write('GET /1 HTTP/1.1\r\nHost: a\r\n\r\nGET /2 HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n');
  console.log((await text(pipelined)).match(/GET \S+/g));

  const proxy = http.createServer().on('connect', (request, near) => {
    near.write('HTTP/1.1 200 OK\r\n\r\n');
    near.pipe(net.connect(at)).pipe(near);
  });
  const [, socket] = await once(http.request({ ...(await listen(proxy)), method: 'CONNECT', path: 'a:1' }).end(), 'connect');
  await show(https.get(`${origin}/tunnel`, { createConnection: () => tls.connect({ socket, host: at.host, ca }) }));

  const front = net.createServer((socket) => server.emit('connection', socket));
  await show(https.get({ ...(await listen(front)), path: '/handed-over' }));

  try {
    https.get('http://127.0.0.1');
  } catch (error) {
    console.log(error.message);
  }
  for (const each of [server, proxy, front]) each.close();
  const refused = https.get({ ...at, agent: false }).on('error', (error) => console.log(error.code));
  refused.on('close', () => console.log('closed'));
})();
