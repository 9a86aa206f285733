const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const { text } = require('node:stream/consumers');
const { identity, listen, pem } = require('./fixtures.cjs');

const outcome = (request) => once(request, 'response').then(([response]) => text(response), (error) => error.code);

(async () => {
  const server = https.createServer(identity('server', 'middle'), (request, response) => {
    console.log('served');
    response.end(`${request.socket.servername}`);
  });
  const at = await listen(server);
  // A socket that was let be must not serve a request that wants it checked.
  console.log(await outcome(https.get({ ...at, rejectUnauthorized: false })));
  console.log(await outcome(https.get(at)));
  console.log(await outcome(https.get({ ...at, ca: pem('root'), headers: { host: 'a.wild.test' } })));
  console.log(await outcome(https.get({ ...at, ca: pem('root'), headers: { host: 'other.test' } })));
  console.log(await outcome(https.get({ ...at, ca: pem('old-root'), headers: { host: 'a.wild.test' } })));
  console.log(await outcome(http.get(at)));
  server.close();

  for (const other of [http.createServer(), https.createServer()]) {
    console.log(await outcome(https.get(await listen(other))));
    other.close();
  }
})();
