'use strict';
// The advanced serialization: a length, and then a value in V8's wire format, so either end may be Node.

const { Buffer } = require('buffer');
const { Reader, Writer } = require('internal/v8/wire');

/** @type {import('internal/child_process/channel').Format} */
module.exports = {
  encode(message) {
    const writer = new Writer({ isMessage: true });
    writer.claim(4);
    writer.header();
    writer.value(message);
    writer.bytes.writeUInt32BE(writer.at - 4);
    return writer.bytes.subarray(0, writer.at);
  },

  listen(socket, deliver) {
    /** @type {Buffer[]} */
    let chunks = [];
    let [size, needed] = [0, 4];
    socket.on('data', (/** @type {Buffer} */ chunk) => {
      chunks.push(chunk);
      if ((size += chunk.length) < needed) return;
      let bytes = Buffer.concat(chunks);
      while (bytes.length >= (needed = 4 + (bytes.length < 4 ? 0 : bytes.readUInt32BE()))) {
        deliver(new Reader(bytes.subarray(4, needed), { isMessage: true }).header().value());
        bytes = bytes.subarray(needed);
      }
      [chunks, size] = [[bytes], bytes.length];
    });
  },
};
