'use strict';
// A forked process's end of its channel. That keeps it alive only while it listens, unless told.

const process = require('process');
const { attach } = require('internal/child_process/channel');
const Socket = require('internal/net/socket');
const { connection, serialization } = require('internal/process/parent');

const EVENTS = ['message', 'disconnect'];
const socket = Socket.over(connection, 'channel to the parent', true);
attach(process, socket, serialization);

const { channel, connected, disconnect, send } = /** @type {any} */ (process);
/** @type {boolean | undefined} */
let chosen;

function update() {
  const isListening = EVENTS.some((event) => process.listenerCount(event) > 0);
  socket[(chosen ?? isListening) ? 'ref' : 'unref']();
}

/** @type {(referenced: boolean) => () => void} */
const choose = (referenced) => () => {
  chosen = referenced;
  update();
};

Object.assign(channel, { ref: choose(true), unref: choose(false) });
for (const change of ['newListener', 'removeListener']) {
  process.on(change, (event) => EVENTS.includes(event) && process.nextTick(update));
}
process.nextTick(update);

module.exports = { channel, connected, disconnect, send };
