import https from 'node:https';
import { request } from './client.mjs';

const troubles = {
  busy: (response) => response.writeHead(503).end(),
  silent: () => {},
  reset: (response) => response.socket.destroy(),
  well: (response) => response.end('sunny'),
};
const plan = ['busy', 'silent', 'reset', 'busy', 'well'];

https.createServer((_, response) => {
  const state = plan.shift();
  console.log(`${Math.floor(performance.now() / 1000)} s: ${state}`);
  troubles[state](response);
}).listen(443, 'api.example.com').unref();

console.log(await request('/weather'));
