// Requests in flight come before handles, under the names of Node's own classes.
const fs = require('node:fs');
const net = require('node:net');

const show = () => process.getActiveResourcesInfo().filter((name) => name !== 'PipeWrap');
fs.stat('.', () => {});
fs.promises.stat('.');
console.log(show());
const server = net.createServer((socket) => socket.end()).listen(0, '127.0.0.1', () => {
  net.connect(server.address().port, '127.0.0.1').on('close', () => server.close()).resume();
  process.nextTick(() => console.log(show().filter((name) => !name.startsWith('FS'))));
});
