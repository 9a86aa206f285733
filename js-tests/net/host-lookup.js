// A host name is looked up before connecting, and a failed lookup is an 'error' event.
const net = require('node:net');

const server = net.createServer((peer) => peer.end()).listen(0, '127.0.0.1', () => {
  const { port } = server.address();
  const lookup = (_host, _options, done) => done(new Error('no such host'));
  net.connect({ port, host: 'mine', lookup }).on('error', (error) => console.log(error.message));
  const socket = net.connect({ port, host: 'localhost', family: 4 }).resume();
  socket.on('lookup', (error, address, family, host) => console.log('lookup', error, address, family, host));
  socket.on('connect', () => console.log('connected to', socket.remoteAddress, socket.remotePort === port));
  socket.on('close', () => server.close());
});
console.log(['127.0.0.1', '::1', 'fe80::1%lo', '1.2.3', '01.2.3.4', 5].map(net.isIP));
