// Listeners hear each message at once, inside the bound stores, and cannot break the publisher.
const { AsyncLocalStorage } = require('node:async_hooks');
const { channel, hasSubscribers, subscribe, unsubscribe } = require('node:diagnostics_channel');

process.on('uncaughtException', (error) => console.log('uncaught', error.message));
const storage = new AsyncLocalStorage();
function once(message) {
  console.log('once', message, unsubscribe('jobs', once));
  throw new Error('from a listener');
}
console.log(hasSubscribers('jobs'));
subscribe('jobs', once);
subscribe('jobs', (message, name) => console.log(name, message, storage.getStore()));
channel('jobs').publish(1);
channel('jobs').bindStore(storage, (message) => message * 10);
console.log(channel('jobs').runStores(2, (extra) => storage.getStore() + extra, null, 5));
console.log(hasSubscribers('jobs'), channel('jobs').unbindStore(storage), unsubscribe('jobs', once));
