// Both sides hand over the socket, with the bytes that came after the head.
const http = require('node:http');
const { once } = require('node:events');
const { serving, talk } = require('./peers.cjs');

const server = http.createServer((req, res) => res.setHeader('Connection', 'close').end(`plain ${req.upgrade}`));
const answers = { upgrade: '101 Switching\r\nConnection: Upgrade\r\nUpgrade: echo', connect: '200 OK' };
const asks = {
  upgrade: { headers: { Connection: 'Upgrade', Upgrade: 'echo' } },
  connect: { method: 'CONNECT', path: 'example.test:443' },
};

serving(server, async (place) => {
  console.log(JSON.stringify(await talk(place, 'GET / HTTP/1.1\r\nHost: a\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n')));
  console.log(JSON.stringify(await talk(place, 'CONNECT a:1 HTTP/1.1\r\n\r\n')));
  for (const event of ['upgrade', 'connect']) {
    server.once(event, (req, socket, head) => {
      console.log('server', req.method, req.url, req.complete, `${head}`, socket.readableFlowing);
      socket.write(`HTTP/1.1 ${answers[event]}\r\n\r\nhello`);
      socket.pipe(socket);
    });
    const [res, socket, head] = await once(http.request({ ...place, ...asks[event] }).end(), event);
    socket.end('echo');
    console.log('client', res.statusCode, `${head}`, `${await socket.toArray()}`, http.globalAgent.totalSocketCount);
  }
  server.once('upgrade', async (req, socket, head) => socket.end(`body ${await req.toArray()}, then ${head}`));
  console.log(await talk(place, 'POST / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: x\r\nContent-Length: 2\r\n\r\nabcd'));
});
