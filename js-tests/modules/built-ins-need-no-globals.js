for (const name of ['process', 'Buffer', 'setImmediate', 'global']) delete globalThis[name];
const { Readable } = require('node:stream');
const { callbackify } = require('node:util');

callbackify(() => Readable.from(['a', 'b']).toArray())((error, chunks) => {
  console.log(error, chunks);
  require('node:crypto').randomBytes(2, (error, bytes) => console.log(error, bytes.length));
});
