// A server accepts one connection an iteration, drops those over its limit, and 'finish' precedes immediates.
const net = require('node:net');

const server = net.createServer((peer) => {
  console.log('connection');
  setImmediate(() => console.log('  immediate'));
  peer.end().on('finish', () => console.log('  finish'));
});
server.maxConnections = 2;
server.on('drop', ({ localAddress, remoteFamily }) => {
  console.log('drop', localAddress, remoteFamily);
  for (const client of clients) client.end();
  server.close(() => console.log('closed'));
});
const clients = [];
server.listen(0, '127.0.0.1', () => {
  const { port } = server.address();
  for (let i = 0; i < 3; i++) clients.push(net.connect({ port, host: '127.0.0.1', allowHalfOpen: true }).resume());
});
