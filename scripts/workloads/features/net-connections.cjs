// Short connections to a loopback server, twenty at a time.
const net = require('node:net');

const TOTAL = 2000;
let [started, closed] = [0, 0];
const server = net.createServer((peer) => peer.once('data', (name) => peer.end(`hello ${name}`)));
function visit() {
  if (started++ >= TOTAL) return;
  const socket = net.connect(server.address().port, '127.0.0.1', () => socket.write('you'));
  socket.resume().on('close', () => (++closed < TOTAL ? visit() : server.close(() => console.log(closed))));
}
server.listen(0, '127.0.0.1', () => Array.from({ length: 20 }, visit));
