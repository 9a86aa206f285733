// The events of a request and its response, among ticks and microtasks, however the exchange ends.
const net = require('node:net');
const { setImmediate: turn } = require('node:timers/promises');
const { closed, serving, watch } = require('./peers.cjs');

const get = 'GET / HTTP/1.1\r\nHost: a\r\n\r\n';
const post = 'POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n';
const whole = `${post}0\r\n\r\n`;

const scenes = {
  'at once': [get, (req, res, log) => res.end('x', () => log.push('end callback'))],
  later: [get, (req, res) => setImmediate(() => res.end())],
  'after a microtask': [get, (req, res) => queueMicrotask(() => res.end())],
  'body unread': [whole, (req, res) => res.end()],
  'body unread, later': [whole, (req, res) => setImmediate(() => res.end())],
  'body read': [whole, (req, res, log) => req.on('data', (data) => log.push(`${data}`)).on('end', () => res.end())],
  echoed: [whole, (req, res) => req.pipe(res)],
  'client leaves': [get, (req, res, log, client) => (req.signal.onabort = () => log.push('signal'), client.destroy())],
  'client leaves midway': [`${post}`, (req, res, log, client) => client.resetAndDestroy()],
  'request destroyed': [get, (req) => setImmediate(() => req.destroy())],
  'response destroyed': [get, (req, res) => res.destroy(new Error('no'))],
  'write after end': [get, (req, res, log) => res.end().write('x', (error) => log.push(error.code))],
};
scenes['loop left'] = [
  post,
  async (req, res, log) => {
    for await (const chunk of req) if (chunk) break;
    await turn();
    log.push(`socket destroyed: ${res.socket.destroyed}`);
    res.end();
  },
];

(async () => {
  for (const [name, [text, act]] of Object.entries(scenes)) {
    const log = [];
    let client;
    const { promise, resolve } = Promise.withResolvers();
    const handler = (req, res) => {
      watch(log, 'req', req, 'aborted error end close');
      watch(log, 'res', res, 'finish error close');
      act(req, res, log, client);
      process.nextTick(() => log.push('tick'));
      queueMicrotask(() => log.push(`microtask ${req.complete}`));
      resolve(Promise.all([closed(req), closed(res)]));
    };
    await serving(handler, async (place) => {
      client = net.connect(place).on('error', () => {});
      client.write(text);
      await promise;
      client.destroy();
    });
    console.log(`${name}: ${log.join(', ')}`);
  }
})();
