// Each of a server's time limits, and its limit on the requests of a connection.
const http = require('node:http');
const { serving, talk } = require('./peers.cjs');

const get = 'GET / HTTP/1.1\r\nHost: a\r\n\r\n';
const statuses = (text) => text.match(/HTTP\/1.1 \d+|Connection: \S+|Keep-Alive.*/g);

async function show(name, options, text, prepare) {
  const server = http.createServer({ connectionsCheckingInterval: 10, ...options });
  server.on('request', (req, res) => req.resume().on('end', () => req.url === '/' && res.end()));
  prepare?.(server);
  await serving(server, async (place) => console.log(name, statuses(await talk(place, text))));
}

(async () => {
  await show('silence', { headersTimeout: 50 }, '');
  await show('half a head', { headersTimeout: 200 }, `${get}GET / HT`);
  await show('half a body', { requestTimeout: 200 }, 'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\na');
  await show('idle', { keepAliveTimeout: 20, keepAliveTimeoutBuffer: 10 }, get);
  await show('no answer', {}, get.replace('/', '/never'), (server) => server.setTimeout(50));
  await show('own handling', { headersTimeout: 50 }, '', (server) => {
    server.on('clientError', (error, socket) => socket.end(`Connection: ${error.code}`));
  });
  await show('quota', { keepAliveTimeout: 20, keepAliveTimeoutBuffer: 10 }, get.repeat(3), (server) => {
    server.maxRequestsPerSocket = 2;
    server.on('dropRequest', () => console.log('dropped'));
  });
})();
