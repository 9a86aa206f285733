// Small messages to a loopback echo server and back, on ten connections.
const net = require('node:net');

const CLIENTS = 10;
const ROUNDS = 1000;
let open = CLIENTS;
const server = net.createServer((peer) => peer.pipe(peer)).listen(0, '127.0.0.1', () => {
  for (let i = 0; i < CLIENTS; i++) {
    let left = ROUNDS;
    const socket = net.connect(server.address().port, '127.0.0.1');
    socket.on('data', () => (--left > 0 ? socket.write('ping') : socket.end()));
    socket.on('close', () => --open === 0 && server.close(() => console.log(CLIENTS * ROUNDS)));
    socket.write('ping');
  }
});
