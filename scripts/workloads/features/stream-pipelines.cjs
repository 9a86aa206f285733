// Many short pipelines, where setting up and tearing down is the work.
const { Readable, Transform, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');

(async () => {
  let bytes = 0;
  for (let i = 0; i < 3000; i++) {
    await pipeline(
      Readable.from(['a', 'b', 'c']),
      new Transform({ transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()) }),
      new Writable({ write: (chunk, _, done) => ((bytes += chunk.length), done()) }),
    );
  }
  console.log(bytes);
})();
