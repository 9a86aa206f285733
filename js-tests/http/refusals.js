// What a server refuses, with which code, whether the bytes come together or one by one.
const http = require('node:http');
const { duplexPair } = require('node:stream');
const { setImmediate: turn } = require('node:timers/promises');

const head = 'POST / HTTP/1.1\r\nHost: a\r\n';
const chunked = `${head}Transfer-Encoding: chunked\r\n\r\n`;
const sized = (size) => `GET / HTTP/1.1\r\nHost: ${'a'.repeat(size - '/Host'.length)}\r\n\r\n`;
const texts = [
  'hello',
  'BREW / HTTP/1.1\r\n\r\n',
  'GET nowhere HTTP/1.1\r\n\r\n',
  'GET /\xff HTTP/1.1\r\n\r\n',
  'GET / HTTP/1.2\r\n\r\n',
  '\r\nGET  http://a/b  HTTP/1.0\r\n\r\n',
  ...['A: b\nC: d', 'A: b\rC', 'A : b', 'A: b\r\n c', 'A: \0', ': b'].map((line) => `${head}${line}\r\n\r\n`),
  ...['', '+1', '1 1', '1,1', '01 ', '9'.repeat(20), '1\r\nContent-Length: 1', '1\r\nTransfer-Encoding: chunked'].map(
    (value) => `${head}Content-Length: ${value}\r\n\r\na`,
  ),
  ...['', 'gzip', 'gzip, Chunked', 'chunked, gzip', 'chunked, chunked', 'chunked\r\nContent-Length: 5'].map(
    (value) => `${head}Transfer-Encoding: ${value}\r\n\r\n0\r\n\r\n`,
  ),
  ...['\r\n', '1 \r\n', '1\na', '1;a\nb\r\n', '1\r\nab', `${'f'.repeat(17)}\r\n`, '1;a="b c"\r\na\r\n0\r\nT: 1\r\n\r\n'].map(
    (body) => chunked + body,
  ),
  `${chunked}0\r\nContent-Length: 1\r\n\r\n`,
  `${head}Connection: close\r\n\r\n${head}\r\n`,
  `${head}Content-Length: 2\r\n\r\na`,
  `${head}${'A: b\r\n'.repeat(5)}\r\n`,
  `${head}${'A: b\r\n'.repeat(4)}\r\n`,
  sized(99),
  sized(100),
];

async function outcome(pieces) {
  const [near, far] = duplexPair();
  let code = 'accepted';
  const server = http.createServer({ maxHeaderSize: 100 }, (req) => req.resume());
  server.maxHeadersCount = 5;
  server.once('clientError', (error) => (code = error.code)).on('clientError', () => {});
  server.emit('connection', far);
  for (const piece of pieces) near.write(piece, 'latin1');
  near.end();
  await turn();
  return code;
}

(async () => {
  for (const text of texts) {
    console.log(JSON.stringify(text.replace(head, '').slice(0, 70)), await outcome([text]), await outcome([...text]));
  }
})();
