// Which listeners share a port, which calls each takes, and the addresses that both ends then report.
const net = require('node:net');
const { once } = require('node:events');

const listen = async (options) => {
  const server = net.createServer((peer) => peer.end(`${peer.remoteAddress} to ${peer.localAddress}`)).unref();
  return once(server.listen(options), 'listening').then(() => server, (error) => error.code);
};
const call = async (options) => {
  const socket = net.connect(options);
  try {
    await once(socket, 'connect');
    return `${socket.localAddress} to ${socket.remoteAddress}, seen as ${await socket.toArray()}`;
  } catch (error) {
    return error.code;
  }
};

(async () => {
  for (const host of ['127.0.0.1', '::ffff:127.0.0.1']) {
    const server = await listen({ port: 0, host });
    const { port } = server.address();
    console.log('listening on', server.address().address);
    for (const host of ['127.0.0.1', '127.0.0.2', '0.0.0.0', '::ffff:127.0.0.1']) {
      console.log('  call', host, await call({ port, host }));
    }
    console.log('  from elsewhere', await call({ port, host: '127.0.0.1', localAddress: '127.0.0.3' }));
    for (const host of ['127.0.0.1', '127.0.0.2']) {
      const rival = await listen({ port, host });
      console.log('  rival', host, rival.listening ?? rival);
    }
    server.close();
  }
  const { port } = (await listen({ port: 0, host: '127.0.0.1', reusePort: true })).address();
  console.log('shared', (await listen({ port, host: '127.0.0.1', reusePort: true })).listening);
})();
