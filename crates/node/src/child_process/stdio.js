'use strict';
// The `stdio` option: what each of a child's descriptors is open on.

const process = require('process');
const { hasDescriptor } = require('internal/child_process/native');
const { coded, invalidArgValue } = require('internal/errors');

/**
 * @typedef {object} Slot
 * @property {'pipe' | 'ignore' | number | object} source What the native half is told.
 * @property {boolean} [isChannel]
 * @property {NodeJS.WriteStream} [relay] An output with no descriptor to share, fed through a pipe.
 * @property {any} [lent] The socket that the child takes over.
 */

const SHORTHANDS = ['ignore', 'inherit', 'overlapped', 'pipe'];

/** @type {(stdio: any) => any[]} */
function expand(stdio) {
  if (SHORTHANDS.includes(stdio)) return [stdio, stdio, stdio];
  if (!Array.isArray(stdio)) throw invalidArgValue('stdio', stdio);
  return Array.from({ length: Math.max(stdio.length, 3) }, (_, at) => stdio[at]);
}

/** @type {(descriptor: number) => Slot} */
function share(descriptor) {
  if (descriptor < 0) return { source: 'ignore' };
  if (descriptor > 2 || hasDescriptor(descriptor)) return { source: descriptor };
  if (descriptor === 0) return { source: 'ignore' };
  return { source: 'pipe', relay: descriptor === 1 ? process.stdout : process.stderr };
}

/** @type {(entry: any, at: number) => Slot} */
function slotOf(entry, at) {
  entry ??= at < 3 ? 'pipe' : 'ignore';
  if (entry === 'ignore') return { source: entry };
  if (entry === 'pipe' || entry === 'overlapped') return { source: 'pipe' };
  if (entry === 'ipc') return { source: 'pipe', isChannel: true };
  if (entry === 'inherit') return share(at);
  if (typeof (entry.fd ?? entry) === 'number') return share(entry.fd ?? entry);
  if (entry._handle?.showHost) return { source: entry._handle, lent: entry };
  if (typeof entry !== 'string' && !ArrayBuffer.isView(entry)) throw invalidArgValue('stdio', entry);
  const shown = require('util').inspect(entry);
  const message = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${shown}`;
  throw coded(TypeError, 'ERR_INVALID_SYNC_FORK_INPUT', message);
}

/** @type {(stdio: any) => Slot[]} */
function slotsOf(stdio) {
  const slots = expand(stdio || 'pipe').map(slotOf);
  if (slots.filter((slot) => slot.isChannel).length < 2) return slots;
  throw coded(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');
}

module.exports = { expand, slotsOf };
