// The bytes of a response: which headers are added, and how its body is delimited.
const http = require('node:http');
const { serving, talk } = require('./peers.cjs');

const handlers = {
  whole: (res) => res.end('é'),
  pieces: (res) => (res.write('a'), res.write(''), res.write(Buffer.from('bc')), res.end('6465', 'hex')),
  measured: (res) => (res.setHeader('content-length', 2).write('a'), res.end(new Uint8Array([98]))),
  'head first': (res) => res.writeHead(201, 'Made', { A: [1, 2], Cookie: ['a', 'b'], U: [1, 2] }).end('x'),
  overlaid: (res) => res.setHeader('a', 1).setHeader('b', 1).writeHead(299, ['A', 2, 'a', 3]).end(),
  appended: (res) => res.appendHeader('a', 1).appendHeader('A', [2, 3]).setHeader('Latin', 'é').end(Buffer.from('é')),
  empty: (res) => res.writeHead(204).end('ignored'),
  'not modified': (res) => res.writeHead(304, { 'Transfer-Encoding': 'chunked' }).end(),
  trailers: (res) => (res.setHeader('Trailer', 'sum').addTrailers({ sum: 1 }), res.end('x')),
  undelimited: (res) => (res.removeHeader('transfer-encoding'), res.write('x'), res.end()),
  closing: (res) => res.setHeader('Connection', 'close').end(),
  corked: (res) => (res.cork(), res.write('a'), res.end()),
  interim(res) {
    res.writeProcessing();
    res.writeEarlyHints({ link: ['</a>; rel=preload', '</b>'], x: 'y' });
    res.end();
  },
};
const server = http.createServer({ uniqueHeaders: ['u'] }, (req, res) => {
  if (req.url === '/last') res.writeHead(200, { Connection: 'close', 'Content-Length': 0 }).end();
  else handlers[decodeURI(req.url.slice(1))](res);
});
const last = 'GET /last HTTP/1.1\r\nHost: a\r\n\r\n';

serving(server, async (place) => {
  const show = async (text) => console.log(text.split('\r')[0], JSON.stringify(await talk(place, text)));
  for (const name of Object.keys(handlers)) await show(`GET /${encodeURI(name)} HTTP/1.1\r\nHost: a\r\n\r\n${last}`);
  await show(`HEAD /pieces HTTP/1.1\r\nHost: a\r\n\r\n${last}`);
  await show('GET /pieces HTTP/1.0\r\n\r\n');
  await show(`GET /measured HTTP/1.0\r\nConnection: keep-alive\r\n\r\n${last}`);
  await show('GET /whole HTTP/1.1\r\n\r\n');
  await show(`PUT /whole HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\n\r\n${last}`);
  await show(`PUT /whole HTTP/1.1\r\nHost: a\r\nExpect: wonders\r\n\r\n${last}`);
});
