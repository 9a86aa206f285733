// Stream classes work without `new` and through util.inherits, and show their state by Node's names.
const { Duplex, PassThrough, Readable, Stream, Transform, Writable } = require('node:stream');
const { inherits } = require('node:util');

function Upper(options) {
  if (!(this instanceof Upper)) return new Upper(options);
  Transform.call(this, options);
}
inherits(Upper, Transform);
Upper.prototype._transform = function (chunk, _, done) {
  done(null, String(chunk).toUpperCase());
};
Upper.prototype._flush = function (done) {
  done(null, '!');
};

const upper = Upper({ highWaterMark: 4 });
console.log([Stream, Readable, Writable, Duplex, Transform, PassThrough].map((Kind) => upper instanceof Kind));
console.log(Readable() instanceof Readable, Writable() instanceof Writable, Readable() instanceof Writable);
const show = (when) => {
  const { length, ended, endEmitted, flowing, destroyed } = upper._readableState;
  const { needDrain, ending, finished, errored } = upper._writableState;
  console.log(when, JSON.stringify({ length, ended, endEmitted, flowing, destroyed, needDrain, ending, finished, errored }));
};
console.log(upper.write('ab'), upper.write('cdef'), upper.write('g'));
show('written');
upper.end().on('data', (chunk) => console.log(`data ${chunk}`));
upper.on('close', () => show('closed'));
