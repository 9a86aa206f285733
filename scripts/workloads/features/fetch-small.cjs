// Small JSON requests with fetch to a loopback server, from ten callers.
const http = require('node:http');

const CALLERS = 10;
const ROUNDS = 300;
const server = http.createServer((request, response) => {
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ path: request.url }));
});
server.listen(0, '127.0.0.1', async () => {
  const origin = `http://127.0.0.1:${server.address().port}`;
  let length = 0;
  async function call() {
    for (let round = 0; round < ROUNDS; round++) {
      const response = await fetch(`${origin}/items/${round}`, { headers: { accept: 'application/json' } });
      const { path } = await response.json();
      length += path.length;
    }
  }
  await Promise.all(Array.from({ length: CALLERS }, call));
  console.log(length);
  server.close();
});
