// How headers are kept and folded, and that no value can become another header.
const http = require('node:http');
const { attempt, serving, talk } = require('./peers.cjs');

const fresh = () => new http.ServerResponse({ method: 'GET', httpVersionMajor: 1, httpVersionMinor: 1 });
const res = fresh().setHeader('One', 1).setHeader('two', [2]).setHeader('ONE', 'uno');
res.setHeaders(new Map([['set-cookie', ['a', 'b']]]));
res.removeHeader('Two');
console.log(res.getHeaders(), res.getRawHeaderNames(), res.getHeader('oNe'), res.hasHeader('two'));
console.log(fresh().writeHead(200, { a: 1 }).getHeader('a'), res.writeHead(200, { a: 1 }).getHeader('a'));

for (const act of [
  () => fresh().setHeader('a b', 1),
  () => fresh().setHeader('a'),
  () => fresh().setHeader('a', 'b\r\nc: d'),
  () => fresh().setHeader('a', ['b', 'c\nd']),
  () => fresh().setHeader('a', 'b\u010ac'),
  () => fresh().getHeader(1),
  () => fresh().writeHead(200, { 'a\n': 1 }),
  () => fresh().writeHead(200, ['a', '\0']),
  () => fresh().writeHead(200, ['a']),
  () => fresh().writeHead(200, 'OK\r\na: b'),
  () => fresh().writeHead(1000),
  () => fresh().writeHead(200).setHeader('a', 1),
  () => fresh().writeHead(200, { trailer: 'a', 'content-length': 1 }),
  () => fresh().addTrailers({ a: '\r\n' }),
  () => fresh().writeEarlyHints({ link: '</a\r\nb: c>' }),
  () => fresh().end(1),
  () => http.request({ path: '/ HTTP/1.1\r\n' }),
  () => http.request({ method: 'GET /' }),
  () => http.request({ protocol: 'ftp:' }),
  () => http.request({ agent: 1 }),
  () => http.createServer({ headersTimeout: 5, requestTimeout: 1 }),
  () => new http.Agent({ scheduling: 'random' }),
]) {
  console.log(attempt(act));
}

const emptied = fresh().setHeader('a', 1);
emptied.removeHeader('a');
console.log(emptied.writeHead(200, { b: 2 }).getHeaders());

const lines = ['Host: a', 'HOST: b', 'Cookie: a', 'cookie: b', 'Set-Cookie: a', 'X: 1', 'x:  \xe9 ', 'constructor: c', 'Empty:'];
const request = `POST / HTTP/1.1\r\n${lines.join('\r\n')}\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nT: 1\r\nt: 2\r\n\r\n`;
(async () => {
  for (const joinDuplicateHeaders of [false, true]) {
    const server = http.createServer({ joinDuplicateHeaders }, async (req, response) => {
      await req.toArray();
      console.log(req.headers, req.headersDistinct.x, req.trailers, req.rawTrailers);
      response.end();
    });
    await serving(server, (place) => talk(place, request));
  }
})();
