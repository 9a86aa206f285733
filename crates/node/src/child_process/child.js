'use strict';

const process = require('process');
const EventEmitter = require('events');
const native = require('internal/child_process/native');
const { commandOf, deadlineOf, settingsOf, signalNumber, spawnError } = require('internal/child_process/options');
const { slotsOf } = require('internal/child_process/stdio');
const { abortError } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const { inherit } = require('internal/inherit');
const { clearTimeout, setTimeout } = require('internal/timers/originals');
const { checkList, checkObject, checkOneOf, checkSignal, checkType } = require('internal/validate');

/** Failures to start that are an `error` event. Any other is thrown. */
const EMITTED = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];
const NAMES = ['stdin', 'stdout', 'stderr'];

/** Sockets that some child reads in the script's stead. */
const lent = new WeakSet();

/** @this {any} */
function ChildProcess() {
  /** @type {Function} */ (EventEmitter).call(this);
  const state = { connected: false, signalCode: null, exitCode: null, killed: false, spawnfile: null, _handle: null };
  Object.assign(this, state);
}

/** @param {any} socket */
function lend(socket) {
  const channel = socket[require('internal/net/channel').CHANNEL];
  if (!channel) return;
  lent.add(socket);
  socket.pause().once('resume', () => channel.setReading(true));
  channel.setReading(false);
}

/**
 * Output that nobody reads would otherwise never end, and the child never close.
 * @param {any[]} streams
 */
function drain(streams) {
  for (const stream of streams) if (stream?.readable && !lent.has(stream)) stream.resume();
}

/** @type {(child: any, settings: any) => void} */
function start(child, settings) {
  const slots = slotsOf(settings.stdio);
  const { serialization = 'json' } = settings;
  const command = commandOf(settings, slots.map((slot) => slot.source));
  const channelAt = slots.findIndex((slot) => slot.isChannel);
  if (channelAt >= 0) {
    command.env = [...command.env, `NODE_CHANNEL_FD=${channelAt}`, `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`];
  }

  // The process itself, and each pipe from it.
  let open = 1;
  const release = () => --open === 0 && child.emit('close', child.exitCode, child.signalCode);
  /** @type {(code: number | null, signal: string | null, error?: Error) => void} */
  const onExit = (code, signal, error) => {
    Object.assign(child, { exitCode: code, signalCode: signal, _handle: null });
    child.stdin?.destroy();
    if (error) child.emit('error', error);
    else child.emit('exit', code, signal);
    process.nextTick(drain, child.stdio ?? []);
    release();
  };

  const { errno, pid, handle, pipes } = native.spawn(command, onExit);
  const error = errno < 0 && spawnError(errno, 'spawn', settings);
  const name = settings.file.split('/').pop();
  const sockets = pipes.map((connection, at) => {
    if (!connection) return null;
    const part = at === channelAt ? 'channel' : (NAMES[at] ?? `descriptor ${at}`);
    return require('internal/net/socket').over(connection, `${part} of ${name}`, at > 0 || at === channelAt);
  });
  if (error && !EMITTED.includes(error.code)) {
    sockets.forEach((socket) => socket?.destroy());
    throw spawnError(errno, 'spawn');
  }
  Object.assign(child, { spawnfile: settings.file, _handle: handle, spawnargs: settings.args ?? [], pid });
  process.nextTick(() => (error ? onExit(errno, null, error) : child.emit('spawn')));
  if (pipes.length === 0) return;

  const stdio = slots.map((slot, at) => {
    if (slot.lent) lend(slot.lent);
    if (!sockets[at] || slot.isChannel) return null;
    if (at > 0) open += 1;
    if (at > 0) sockets[at].on('close', release);
    if (!slot.relay) return sockets[at];
    sockets[at].on('data', (/** @type {Buffer} */ chunk) => slot.relay?.write(chunk));
    return null;
  });
  Object.assign(child, { stdin: stdio[0], stdout: stdio[1], stderr: stdio[2], stdio });
  if (channelAt < 0) return;
  open += 1;
  sockets[channelAt].on('close', release);
  require('internal/child_process/channel').attach(child, sockets[channelAt], serialization);
}

inherit(ChildProcess, EventEmitter, {
  /** @param {any} options */
  spawn(options) {
    checkObject(options, 'options');
    checkOneOf(options.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
    if (options.envPairs !== undefined) checkList(options.envPairs, 'options.envPairs');
    checkType(options.file, 'options.file', 'string');
    if (options.args !== undefined) checkList(options.args, 'options.args');
    start(this, options);
    return 0;
  },

  /** @param {string | number} signal */
  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : signalNumber(signal);
    const errno = this._handle?.kill(number);
    if (errno < 0) this.emit('error', spawnError(errno, 'kill'));
    if (errno === 0) this.killed = true;
    return errno === 0;
  },

  ref() {
    this._handle?.ref();
  },

  unref() {
    this._handle?.unref();
  },

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  },
});

/** @type {(file: any, args?: any, options?: any) => any} */
function spawn(file, args, options) {
  const settings = settingsOf(file, args, options);
  const { timeout, signal } = deadlineOf(settings);
  checkSignal(settings.signal, 'options.signal');
  const child = new /** @type {any} */ (ChildProcess)();
  child.spawn(settings);
  if (child.pid === undefined) return child;
  if (timeout > 0) {
    const timer = setTimeout(function killChild() {
      child.kill(signal);
    }, timeout);
    child.once('exit', () => clearTimeout(timer));
  }
  const abort = () => child.kill(signal) && child.emit('error', abortError(settings.signal.reason));
  if (settings.signal?.aborted) process.nextTick(abort);
  else if (settings.signal) child.once('exit', onAbort(settings.signal, abort));
  return child;
}

module.exports = { ChildProcess, spawn };
