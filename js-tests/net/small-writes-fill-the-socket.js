// Small writes go straight out until one does not fit. None is lost, repeated or counted twice.
const net = require('node:net');

const line = (n) => `${n} é `.padEnd(997, '.') + '\n';
let lines = 0;
const server = net.createServer((socket) => {
  while (socket.write(lines % 2 ? line(lines++) : Buffer.from(line(lines++))));
  console.log('needs drain', socket.writableNeedDrain);
  console.log('counted', socket.bytesWritten === lines * Buffer.byteLength(line(0)));
  socket.once('drain', () => {
    console.log('drained', socket.writableLength, socket.write(line(lines++)));
    socket.end();
  });
});
server.listen(0, '127.0.0.1', async () => {
  let text = '';
  for await (const chunk of net.connect(server.address().port, '127.0.0.1').setEncoding('utf8')) {
    text += chunk;
  }
  console.log('intact', text === Array.from({ length: lines }, (_, n) => line(n)).join(''));
  server.close();
});
