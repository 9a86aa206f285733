'use strict';
// The package `async-hook-domain`, with which tap catches errors, and which needs `createHook`. Here the
// outermost domain takes them all, so an uncaught error fails tap's file and not one of its subtests.

const process = require('process');

/** @type {Set<Domain>} */
const domains = new Set();

/** @type {Record<string, (error: unknown) => void>} */
const listeners = {};
for (const event of ['uncaughtException', 'unhandledRejection']) {
  listeners[event] = (error) => {
    const [outermost] = domains;
    if (process.listenerCount(event) === 1) outermost.onerror(error, event);
  };
}

class Domain {
  static Domain = Domain;

  /** @param {(error: unknown, event: string) => void} onerror */
  constructor(onerror) {
    this.onerror = onerror;
    if (domains.add(this).size > 1) return;
    for (const [event, listener] of Object.entries(listeners)) process.on(event, listener);
  }

  destroy() {
    if (!domains.delete(this) || domains.size > 0) return;
    for (const [event, listener] of Object.entries(listeners)) process.off(event, listener);
  }
}

module.exports = Domain;
