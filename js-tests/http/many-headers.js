// A client keeps the first headers of a response, and still heeds a length that comes after them.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const headers = Array.from({ length: 1100 }, (_, n) => `h${n}: 1\r\n`).join('');
const reply = `HTTP/1.1 200 OK\r\n${headers}content-length: 2\r\n\r\nhi`;
const server = net.createServer((socket) => socket.resume().write(reply)).listen(0, async () => {
  for (const count of [null, 2, 0]) {
    const request = http.get({ port: server.address().port, agent: false });
    request.maxHeadersCount = count;
    const [response] = await once(request, 'response');
    console.log(count, response.rawHeaders.length, await text(response));
  }
  server.close();
});
