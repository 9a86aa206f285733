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
let counted = 0;

/** Each listener counts once. */
function recount() {
  const listeners = EVENTS.reduce((sum, event) => sum + process.listenerCount(event), 0);
  for (; counted < listeners; counted++) channel.refCounted();
  for (; counted > listeners; counted--) channel.unrefCounted();
}

socket.unref();
for (const change of ['newListener', 'removeListener']) {
  process.on(change, (event) => EVENTS.includes(event) && process.nextTick(recount));
}
process.nextTick(recount);

module.exports = { channel, connected, disconnect, send };
