import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from './client.mjs';

let note = { version: 0 };
https.createServer(({ headers }, response) => {
  const { text, version } = headers;
  if (!process.env.CHECK_VERSION || Number(version) > note.version) note = { text, version: Number(version) };
  response.end();
}).listen(443, 'api.example.com').unref();

await request('/note', { method: 'PUT', headers: { text: 'draft', version: 1 } });
await request('/note', { method: 'PUT', headers: { text: 'final', version: 2 } });
await sleep(300_000);
console.log(note.text);
