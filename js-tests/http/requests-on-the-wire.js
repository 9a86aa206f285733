// The bytes of a request, over a stream that is no socket.
const http = require('node:http');
const { duplexPair } = require('node:stream');
const { setImmediate: turn } = require('node:timers/promises');

async function show(options, act = (req) => req.end(), url = 'http://example.test') {
  const [near, far] = duplexPair();
  let text = '';
  far.on('data', (chunk) => (text += chunk.toString('latin1')));
  act(http.request(url, { ...options, createConnection: () => near }));
  await turn();
  console.log(JSON.stringify(text));
}

(async () => {
  await show({});
  await show({ defaultPort: 80 }, undefined, 'http://user:p%40ss@example.test/a b?c#d');
  await show({}, undefined, 'http://[::1]:81');
  await show({ method: 'post' });
  await show({ method: 'POST' }, (req) => req.end('é'));
  await show({ method: 'DELETE' }, (req) => req.end('body'));
  await show({ method: 'PUT' }, (req) => (req.write('a'), req.addTrailers([['t', 1]]), req.end('b')));
  await show({ headers: { host: 'other', cookie: ['a', 'b'], list: [1, 2] } });
  await show({ method: 'POST', headers: ['a', 1, 'A', 2] });
  await show({ method: 'POST', setDefaultHeaders: false });
  await show({ method: 'POST', headers: { expect: '100-continue' } }, () => {});
  await show({}, (req) => req.flushHeaders());
})();
