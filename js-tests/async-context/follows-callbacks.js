const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const { EventEmitterAsyncResource } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const storage = new AsyncLocalStorage({ defaultValue: 'none', name: 'request' });
const show = (where) => () => console.log(where, storage.getStore());
const kept = storage.run('a', () => {
  process.nextTick(show('tick'));
  queueMicrotask(show('microtask'));
  setImmediate(() => setTimeout(() => sleep(1).then(show('immediate, timeout, sleep'))));
  storage.exit(show('exit'));
  storage.run('b', show('nested'));
  return {
    bound: AsyncLocalStorage.bind(show('bind')),
    snapshot: AsyncLocalStorage.snapshot(),
    resource: new AsyncResource('job'),
    emitter: new EventEmitterAsyncResource('bus'),
  };
});
kept.bound();
kept.snapshot(show('snapshot'));
kept.resource.runInAsyncScope(show('resource'));
kept.emitter.on('x', show('emitter')).emit('x');
try {
  storage.run('thrower', () => JSON.parse(''));
} catch {
  show(storage.name)();
}
