// The events of a request and its response, for each thing that the server or the program may do.
const http = require('node:http');
const net = require('node:net');
const { setImmediate: turn } = require('node:timers/promises');
const { closed, serving, watch } = require('./peers.cjs');

const ok = 'HTTP/1.1 200 OK\r\n';
const whole = `${ok}Content-Length: 2\r\n\r\nab`;
const half = `${ok}Content-Length: 3\r\n\r\nab`;
const send = (text) => (peer) => peer.write(text);
const sendAndEnd = (text) => (peer) => peer.end(text);

const scenes = {
  'kept alive': [send(whole)],
  closing: [sendAndEnd(`${ok}Connection: close\r\nContent-Length: 2\r\n\r\nab`)],
  'until the end': [sendAndEnd(`${ok}\r\nab`)],
  interim: [send(`HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\n\r\n${whole}`)],
  'cut short': [sendAndEnd(half)],
  'hung up': [sendAndEnd(ok)],
  reset: [(peer) => peer.resetAndDestroy()],
  rubbish: [send('rubbish')],
  'bad chunk': [send(`${ok}Transfer-Encoding: chunked\r\n\r\nx`)],
  'two answers': [send(`${whole}${ok}Content-Length: 0\r\n\r\n`)],
  'unwanted upgrade': [send('HTTP/1.1 101 OK\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n')],
  'destroyed at once': [send(whole), (req) => req.destroy()],
  'aborted at once': [send(whole), (req) => req.abort()],
  'destroyed with its socket': [send(whole), (req) => req.on('socket', () => req.destroy(new RangeError()))],
  'destroyed midway': [send(half), (req) => req.on('response', () => setImmediate(() => req.destroy()))],
  'response destroyed': [send(half), (req) => req.on('response', (res) => res.destroy())],
  signalled: [send(half), (req, controller) => req.on('response', () => setImmediate(() => controller.abort()))],
  'timed out': [() => {}, (req) => req.on('finish', () => req.setTimeout(5, () => req.destroy()))],
};

(async () => {
  for (const [name, [answer, act]] of Object.entries(scenes)) {
    const log = [];
    const server = net.createServer((peer) => peer.on('error', () => {}).once('data', () => answer(peer)));
    await serving(server, async (place) => {
      const agent = new http.Agent({ keepAlive: true });
      const controller = new AbortController();
      const req = http.request({ ...place, agent, signal: controller.signal }, (res) => {
        watch(log, 'res', res, 'data aborted error end close');
      });
      watch(log, 'req', req, 'socket finish continue information response timeout abort error close');
      req.end(() => log.push('end callback'));
      act?.(req, controller);
      await closed(req);
      await turn();
      log.push(`${Object.keys(agent.freeSockets).length} free`);
      agent.destroy();
    });
    console.log(`${name}: ${log.join(', ')}`);
  }
})();
