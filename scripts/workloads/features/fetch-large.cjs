// Bodies of 16 MiB with fetch on loopback: sent, and read whole, as text and as a stream.
const http = require('node:http');

const BODY = Buffer.alloc(16 * 2 ** 20, 'text ');
const server = http.createServer((request, response) => {
  request.resume().on('end', () => response.end(request.method === 'GET' ? BODY : ''));
});
server.listen(0, '127.0.0.1', async () => {
  const url = `http://127.0.0.1:${server.address().port}`;
  let size = 0;
  for (let round = 0; round < 5; round++) {
    await fetch(url, { method: 'PUT', body: BODY });
    const [bytes, text] = [await (await fetch(url)).bytes(), await (await fetch(url)).text()];
    size += bytes.length + text.length;
    for await (const chunk of (await fetch(url)).body) size += chunk.length;
  }
  console.log(size);
  server.close();
});
