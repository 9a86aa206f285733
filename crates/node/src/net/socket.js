'use strict';

const process = require('process');
const { Buffer } = require('buffer');
const { coded, invalidArgType, invalidArgValue, unsupported } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { CHANNEL, Channel, bytesOf, secondsOf, socketClosed, timeoutOf } = require('internal/net/channel');
const { parseEndpoint } = require('internal/net/endpoint');
const { systemError } = require('internal/net/errors');
const Duplex = require('internal/stream/duplex');
const { checkInteger, checkType } = require('internal/validate');

/** @typedef {(error?: any) => void} Callback */

/** The bytes of a write that waits for the connection. */
const EARLY = Symbol('early');
/** Whether the peer's end has closed our side too. */
const HUNG_UP = Symbol('hung up');
const duplex = Duplex.prototype;
const OBJECT_MODES = ['objectMode', 'readableObjectMode', 'writableObjectMode'];
const UNSUPPORTED = ['handle'];

/** @param {any} options */
function checkOptions(options) {
  for (const name of OBJECT_MODES) {
    if (options[name]) throw invalidArgValue(`options.${name}`, options[name], 'is not supported');
  }
  if (options.keepAliveInitialDelay !== undefined) {
    checkType(options.keepAliveInitialDelay, 'options.keepAliveInitialDelay', 'number');
  }
  if (options.fd !== undefined) checkInteger(options.fd, 'fd', 0, 2 ** 31 - 1);
  for (const name of UNSUPPORTED) {
    if (options[name] !== undefined) throw unsupported(`the ${name} option of net.Socket`);
  }
}

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Socket(options) {
  if (!(this instanceof Socket)) return Reflect.construct(Socket, [options]);
  const socket = /** @type {any} */ (this);
  options = typeof options === 'number' ? { fd: options } : (options ?? {});
  checkOptions(options);
  socket[CHANNEL] = new Channel(socket, options);
  if (options.blockList) socket[CHANNEL].blockList = require('internal/net/block_list').checked(options.blockList);
  socket.connecting = false;
  socket.server = socket._server = null;
  Duplex.call(socket, {
    ...options,
    // 'close' comes from the loop's close phase, not from a tick.
    emitClose: false,
    autoDestroy: true,
    decodeStrings: false,
    allowHalfOpen: Boolean(options.allowHalfOpen),
  });
  if (options.typeOfService !== undefined) socket.setTypeOfService(options.typeOfService);
  socket[HUNG_UP] = false;
  socket.on('end', noteHangUp);
  if (options.fd === undefined) return;
  const connection = require('internal/child_process/native').inherited(options.fd);
  if (!connection) throw unsupported('the fd option of net.Socket, but for a socket from the parent process');
  adopt(socket, connection, `descriptor ${options.fd}`);
}

/** @type {(socket: any, connection: object, name: string) => any} */
function adopt(socket, connection, name) {
  const handle = socket[CHANNEL].open(true, true);
  handle.showHost(name);
  handle.adopt(connection);
  if (socket.readable) socket.read(0);
  return socket;
}

/**
 * A socket on a pipe to another process. `name` is for views.
 * @type {(connection: object, name: string, readable: boolean) => any}
 */
const over = (connection, name, readable) => adopt(Reflect.construct(Socket, [{ readable }]), connection, name);
Object.defineProperty(Socket, 'over', { value: over });

/** @param {any} socket */
function onConnect(socket) {
  socket.connecting = false;
  socket[CHANNEL].configure();
  socket[CHANNEL].timer?.refresh();
  socket.emit('connect');
  socket.emit('ready');
  // Reading starts even with no consumer, so that the peer's end is noticed.
  if (!socket.isPaused()) socket.read(0);
}

/** @type {(socket: any, bytes: import('internal/net/native').Bytes, done: Callback) => void} */
function sendOnceConnected(socket, bytes, done) {
  const onClose = () =>
    done(
      coded(
        Error,
        'ERR_SOCKET_CLOSED_BEFORE_CONNECTION',
        'Socket closed before the connection was established',
      ),
    );
  socket[EARLY] = bytes.length;
  socket.once('close', onClose).once('connect', () => {
    socket.off('close', onClose);
    socket[EARLY] = 0;
    socket[CHANNEL].send(bytes, done);
  });
}

/** @this {any} */
function noteHangUp() {
  this[HUNG_UP] = !this.allowHalfOpen;
}

/** @type {(socket: any) => any} */
function peerOf(socket) {
  const channel = socket[CHANNEL];
  if (channel && !socket.connecting) channel.peer ??= channel.handle?.peerAddress();
  return channel?.peer;
}

/** @type {(socket: any, referenced: boolean) => any} */
function setRef(socket, referenced) {
  socket[CHANNEL].referenced = referenced;
  socket._handle?.[referenced ? 'ref' : 'unref']();
  return socket;
}

inherit(Socket, Duplex, {
  /** @param {any[]} args */
  connect(...args) {
    const [options, callback] = parseEndpoint(args);
    if (options.port === undefined && options.path == null) {
      throw coded(
        TypeError,
        'ERR_MISSING_ARGS',
        'The "options" or "port" or "path" argument must be specified',
      );
    }
    const dial = new (require('internal/net/dial').Dial)(this, options, () => onConnect(this));
    if (this._handle === null) this[CHANNEL].open(Boolean(options.path));
    if (this.destroyed) this._undestroy();
    this[HUNG_UP] = false;
    if (callback) this.once('connect', callback);
    this.connecting = true;
    this[CHANNEL].timer?.refresh();
    dial.start();
    return this;
  },

  /** @type {(chunk: any, encoding?: any, callback?: any) => boolean} */
  write(chunk, encoding, callback) {
    if (!this[HUNG_UP] || !this.writableEnded) return duplex.write.call(this, chunk, encoding, callback);
    const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
    const done = [encoding, callback].find((given) => typeof given === 'function');
    if (done) process.nextTick(done, error);
    this.destroy(error);
    return false;
  },

  _read() {
    if (this.connecting || this._handle === null) this.once('connect', () => this._read());
    else this[CHANNEL].setReading(true);
  },

  pause() {
    if (this[CHANNEL].onread && !this.connecting) this[CHANNEL].setReading(false);
    return duplex.pause.call(this);
  },

  resume() {
    if (this[CHANNEL].onread && !this.connecting) this[CHANNEL].setReading(true);
    return duplex.resume.call(this);
  },

  /** @type {(chunk: any, encoding: string, done: Callback) => void} */
  _write(chunk, encoding, done) {
    const bytes = encoding === 'latin1' ? chunk : bytesOf(chunk, encoding);
    if (this.connecting) sendOnceConnected(this, bytes, done);
    else this[CHANNEL].send(bytes, done);
  },

  /** @type {(writes: any[], done: Callback) => void} */
  _writev(writes, done) {
    this._write(
      Buffer.concat(writes.map(({ chunk, encoding }) => bytesOf(chunk, encoding))),
      'buffer',
      done,
    );
  },

  /** @param {Callback} done */
  _final(done) {
    if (this.connecting) this.once('connect', () => this._final(done));
    else if (this._handle === null) done();
    // If the peer has gone, reading says so.
    else this._handle.shutDown(() => done());
  },

  /** @type {(error: any, done: Callback) => void} */
  _destroy(error, done) {
    const isOpen = this._handle !== null;
    this.connecting = false;
    this[CHANNEL].setIdleTimeout(0);
    if (isOpen) this[CHANNEL].close(() => this.emit('close', Boolean(error)));
    done(error);
    if (!isOpen) process.nextTick(() => this.emit('close'));
    else this._server?._release();
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', () => this.destroy());
  },

  resetAndDestroy() {
    const channel = this[CHANNEL];
    if (channel.handle === null) return this.destroy(socketClosed());
    if (channel.isPipe)
      throw coded(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    channel.resets = true;
    return this.destroy();
  },

  /** @type {(delay: number, callback?: () => void) => any} */
  setTimeout(delay, callback) {
    if (this.destroyed) return this;
    const duration = timeoutOf(delay, 'msecs');
    if (callback !== undefined) checkType(callback, 'callback', 'function');
    this.timeout = delay;
    this[CHANNEL].setIdleTimeout(duration);
    if (callback) this[delay === 0 ? 'removeListener' : 'once']('timeout', callback);
    return this;
  },

  _onTimeout() {
    this.emit('timeout');
  },

  setNoDelay(noDelay = true) {
    this[CHANNEL].noDelay = Boolean(noDelay);
    this._handle?.setNoDelay(Boolean(noDelay));
    return this;
  },

  /** @type {(enable?: boolean, initialDelay?: number) => any} */
  setKeepAlive(enable, initialDelay) {
    this[CHANNEL].keepAlive = enable ? secondsOf(initialDelay) : null;
    this._handle?.setKeepAlive(Boolean(enable), secondsOf(initialDelay));
    return this;
  },

  /** @param {number} kind */
  setTypeOfService(kind) {
    if (Number.isNaN(kind)) throw invalidArgType('tos', 'of type number', kind);
    checkInteger(kind, 'tos', 0, 255);
    this[CHANNEL].typeOfService = kind;
    const status = this.pending ? 0 : this._handle.setTypeOfService(kind);
    if (status < 0) throw systemError(status, 'setTypeOfService');
    return this;
  },

  getTypeOfService() {
    return this[CHANNEL].typeOfService;
  },

  ref() {
    return setRef(this, true);
  },

  unref() {
    return setRef(this, false);
  },

  address() {
    return this._handle?.localAddress() ?? {};
  },

  get _handle() {
    return this[CHANNEL]?.handle ?? null;
  },

  set _handle(handle) {
    this[CHANNEL].handle = handle;
  },

  get _connecting() {
    return this.connecting;
  },

  get pending() {
    return this._handle === null || this.connecting;
  },

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  },

  get bufferSize() {
    return this._handle === null ? undefined : this.writableLength;
  },

  get bytesRead() {
    return this[CHANNEL]?.bytesRead;
  },

  get bytesWritten() {
    /** @type {(total: number, write: any) => number} */
    const add = (total, { chunk, encoding }) => total + Buffer.byteLength(chunk, encoding);
    return this.writableBuffer?.reduce(add, this[CHANNEL].bytesSent + (this[EARLY] ?? 0));
  },
});

for (const [part, field] of Object.entries({ Address: 'address', Family: 'family', Port: 'port' })) {
  extend(Socket.prototype, {
    get [`local${part}`]() {
      return this.address()[field];
    },

    get [`remote${part}`]() {
      return peerOf(this)?.[field];
    },
  });
}

module.exports = /** @type {any} */ (Socket);
