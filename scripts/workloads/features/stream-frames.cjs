// Messages with a length in front, written under back-pressure and read by size.
const { PassThrough } = require('node:stream');

const wire = new PassThrough();
let [sent, received, size] = [0, 0, null];
wire.on('readable', () => {
  for (let part; (part = wire.read(size ?? 4)); ) {
    if (size !== null) received += part.length;
    size = size === null ? part.readUInt32BE(0) : null;
  }
});
wire.on('end', () => console.log(received));

(function send() {
  while (sent < 1e5) {
    const [header, body] = [Buffer.allocUnsafe(4), Buffer.from(`message ${sent++}`)];
    header.writeUInt32BE(body.length);
    if (!wire.write(Buffer.concat([header, body]))) return wire.once('drain', send);
  }
  wire.end();
})();
