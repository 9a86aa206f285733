// When both ends have data in one poll, the socket that was reported last time comes first.
const net = require('node:net');

const server = net.createServer((peer) => {
  peer.on('data', () => console.log('server data')).end('x');
  server.close();
}).listen(0, '127.0.0.1', () => {
  net.connect(server.address().port, '127.0.0.1').on('data', () => console.log('client data')).write('a');
});
