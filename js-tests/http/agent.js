// An agent reuses, limits and retires its sockets, and each response has its request's async context.
const { AsyncLocalStorage } = require('node:async_hooks');
const http = require('node:http');
const net = require('node:net');
const { once } = require('node:events');
const { setImmediate: turn } = require('node:timers/promises');
const { closed, serving } = require('./peers.cjs');

const storage = new AsyncLocalStorage();
const count = (lists) => Object.values(lists).flat().length;
const census = (agent) => [count(agent.sockets), count(agent.freeSockets), count(agent.requests), agent.totalSocketCount];
const get = (options) =>
  new Promise((resolve) => {
    const req = http.get(options, (res) => {
      const note = `${options.path} reused: ${req.reusedSocket}, context: ${storage.getStore()}`;
      res.resume().on('end', () => resolve(turn(note)));
    });
    req.on('error', (error) => resolve(error.message));
  });

function answer(req, res) {
  if (req.url === '/close') res.setHeader('Connection', 'close');
  if (req.url === '/brief') res.setHeader('Keep-Alive', 'timeout=1');
  res.end();
}

serving(answer, async (place, server) => {
  let connections = 0;
  server.on('connection', () => connections++);
  let agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  for (const path of ['/a', '/b', '/brief', '/c']) console.log(await storage.run(path, get, { ...place, agent, path }));
  let all = ['/d', '/close', '/e'].map((path) => storage.run(path, get, { ...place, agent, path }));
  console.log(census(agent), await Promise.all(all), census(agent), connections);

  const [[idle]] = Object.values(agent.freeSockets);
  server.closeIdleConnections();
  await closed(idle);
  console.log('closed by the server', census(agent));

  agent = new http.Agent({ maxTotalSockets: 1 });
  all = [{ path: '/one' }, { path: '/other', family: 4 }].map((options) => get({ ...place, agent, ...options }));
  console.log(census(agent), await Promise.all(all));

  agent = new http.Agent({ keepAlive: true, timeout: 300 });
  await get({ ...place, agent, path: '/' });
  await once(Object.values(agent.freeSockets)[0][0], 'close');
  console.log('timed out at rest', census(agent));

  agent = new http.Agent();
  agent.createConnection = (options, done) => void setImmediate(done, null, net.connect(options));
  console.log(await get({ ...place, agent, path: '/late' }));
  agent.createConnection = (options, done) => done(new Error('no socket'));
  console.log(await get({ ...place, agent }));
});
