// graceful-fs gives its streams an `open` method, which reports by events.
const fs = require('fs');

function Graceful(...args) {
  fs.ReadStream.apply(this, args);
}
Object.setPrototypeOf(Graceful.prototype, fs.ReadStream.prototype);
Graceful.prototype.open = function () {
  fs.open(this.path, this.flags, this.mode, (error, fd) => {
    if (error) {
      if (this.autoClose) this.destroy();
      this.emit('error', error);
    } else {
      this.fd = fd;
      this.emit('open', fd);
      this.read();
    }
  });
};

function tell(path, next) {
  const stream = new Graceful(path, { end: 13 });
  for (const event of ['open', 'end', 'close']) stream.on(event, () => console.log(event));
  stream.on('data', (chunk) => console.log(`${chunk}`));
  stream.on('error', (error) => console.log(error.code, stream.destroyed));
  if (next) stream.on('close', next);
}

tell(__filename, () => tell('missing'));
