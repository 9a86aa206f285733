// 'timeout' comes after silence and closes nothing; traffic arms it again, and 0 turns it off.
const net = require('node:net');
const { once } = require('node:events');

(async () => {
  const server = net.createServer((peer) => peer.pipe(peer)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const socket = net.connect(server.address().port, '127.0.0.1').resume();
  await once(socket, 'connect');
  await once(socket.setTimeout(10), 'timeout');
  console.log('idle', socket.timeout, socket.readyState);
  socket.write('ping');
  await once(socket, 'timeout');
  console.log('idle again, having written', socket.bytesWritten);
  socket.setTimeout(0).on('timeout', () => console.log('never')).write('ping');
  await new Promise((resolve) => setTimeout(resolve, 30));
  socket.end();
  server.close(() => console.log('closed'));
})();
