// Each misuse has its code, and reaches the callback, the 'error' event or the caller as in Node.
const { Readable, Writable, finished } = require('node:stream');

const sink = (options) => new Writable({ write: (_chunk, _encoding, done) => done(), ...options });
const attempts = {
  'null chunk': () => sink().write(null),
  'number chunk': () => sink().write(1),
  'bad encoding': () => sink().write('a', 'morse'),
  'no _write': () => new Writable().write('a'),
  'bad mark': () => new Readable({ highWaterMark: -1 }),
  'write after end': (log) => sink().on('error', log('event')).end().write('a', log('callback')),
  'write after destroy': (log) => sink().destroy().write('a', log('callback')),
  'callback twice': (log) => sink({ write: (_c, _e, done) => (done(), done()) }).on('error', log('event')).write('a'),
  'no _read': (log) => new Readable().on('error', log('event')).read(),
  'push after end': (log) => ['', 'a'].reduce((r, c) => (r.push(c || null), r), new Readable().on('error', log('event'))),
  'early close': (log) => finished(sink().destroy(), log('finished')),
  'failed construct': (log) => sink({ construct: (done) => done(new Error('no')) }).on('error', log('event')).write('a', log('callback')),
  aborted: (log) => sink({ signal: AbortSignal.abort() }).on('error', log('event')),
};
for (const [name, attempt] of Object.entries(attempts)) {
  const log = (how) => (error) => console.log(`${name}: ${how} ${error.code} ${error.message}`);
  setImmediate(() => {
    try {
      attempt(log);
    } catch (error) {
      log('throw')(error);
    }
  });
}
