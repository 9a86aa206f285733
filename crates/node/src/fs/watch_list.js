'use strict';
// Shares the runtime's one list of watched files among those who want news of them.

const native = require('internal/fs/native');

/** @typedef {(type: 'rename' | 'change', entry?: Buffer) => void} Listener */

/** @type {Map<number, Set<Listener>>} */
const listeners = new Map();
/** Those for whose sake the loop stays alive. */
const keepers = new Set();

/** @type {(key: number, ...news: Parameters<Listener>) => void} */
function announce(key, ...news) {
  for (const listener of [...(listeners.get(key) ?? [])]) listener(...news);
}

/** @type {(keeper: object, isKeeping: boolean) => void} */
function keepAlive(keeper, isKeeping) {
  keepers[isKeeping ? 'add' : 'delete'](keeper);
  native.setWatchingRef(keepers.size > 0);
}

/**
 * Has `listener` told of changes to a file, or to a directory and its entries.
 * @type {(file: string | Uint8Array, listener: Listener) => () => void}
 */
function subscribe(file, listener) {
  const stopIfIdle = () => listeners.size > 0 || native.stopWatching();
  if (listeners.size === 0) native.startWatching(announce);
  try {
    const key = native.watchPath(file);
    const group = listeners.get(key) ?? new Set();
    listeners.set(key, group.add(listener));
    return () => {
      if (!group.delete(listener) || group.size > 0) return;
      listeners.delete(key);
      native.unwatchKey(key);
      stopIfIdle();
    };
  } finally {
    stopIfIdle();
  }
}

module.exports = { keepAlive, subscribe };
