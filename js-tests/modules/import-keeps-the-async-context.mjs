import { AsyncLocalStorage } from 'node:async_hooks';

globalThis.storage = new AsyncLocalStorage();
const load = (code) => import(`data:text/javascript,${code};console.log(storage.getStore())`);
await globalThis.storage.run('first', load, '0');
await globalThis.storage.run('second', load, 'await 0');
await load('1');
