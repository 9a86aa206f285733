'use strict';

const process = require('process');
const EventEmitter = require('events');
const { coded, invalidArgType, invalidArgValue, unsupported } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const { inherit } = require('internal/inherit');
const { CHANNEL } = require('internal/net/channel');
const { isPath, lookup, parseEndpoint } = require('internal/net/endpoint');
const { errnoOf, portNumber, systemError } = require('internal/net/errors');
const Socket = require('internal/net/socket');
const sockets = require('internal/net/native');
const { checkSignal, checkType } = require('internal/validate');

const DEFAULT_BACKLOG = 511;
const END_FIELDS = ['localAddress', 'localPort', 'localFamily', 'remoteAddress', 'remotePort', 'remoteFamily'];
/** Counts the calls of `listen` and `close`, so that a late lookup can tell that it is stale. */
const EPOCH = Symbol('epoch');

/**
 * @this {any}
 * @param {any} [options]
 * @param {Function} [onConnection]
 * @returns {any}
 */
function Server(options, onConnection) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [options, onConnection]);
  const server = /** @type {any} */ (this);
  if (typeof options === 'function') [options, onConnection] = [undefined, options];
  if (typeof (options ??= {}) !== 'object')
    throw invalidArgType('options', 'of type object', options);
  if (options.blockList) server.blockList = require('internal/net/block_list').checked(options.blockList);
  for (const name of ['keepAliveInitialDelay', 'highWaterMark']) {
    if (options[name] !== undefined) checkType(options[name], `options.${name}`, 'number');
  }
  /** @type {Function} */ (EventEmitter).call(server);
  Object.assign(server, {
    _connections: 0,
    _handle: null,
    _pipeName: undefined,
    _unref: false,
    [EPOCH]: 0,
    allowHalfOpen: Boolean(options.allowHalfOpen),
    pauseOnConnect: Boolean(options.pauseOnConnect),
    noDelay: Boolean(options.noDelay),
    keepAlive: Boolean(options.keepAlive),
    keepAliveInitialDelay: Math.max(0, options.keepAliveInitialDelay ?? 0),
    highWaterMark: options.highWaterMark >= 0 ? options.highWaterMark : undefined,
  });
  if (typeof onConnection === 'function') server.on('connection', onConnection);
}

/**
 * @param {any} server
 * @param {string | undefined} host An IP address, a path if there is no port, or else any address.
 * @param {number | undefined} port
 * @param {any} options
 */
function bind(server, host, port, options) {
  const handle = sockets.open(port === undefined ? 'PipeWrap' : 'TCPServerWrap', server, onAccept);
  handle.showHost(port === undefined ? host : options.host || undefined);
  /** @param {string} address */
  const listen = (address) =>
    handle.listen(
      address,
      port,
      options.backlog || DEFAULT_BACKLOG,
      options.ipv6Only,
      options.reusePort,
    );
  let address = host ?? '::';
  let status = listen(address);
  if (status < 0 && host === undefined && status !== errnoOf('EADDRINUSE'))
    status = listen((address = '0.0.0.0'));
  if (status < 0) {
    handle.close();
    // For a path in a missing folder libuv says what Windows would.
    if (status === errnoOf('ENOENT')) status = errnoOf('EACCES');
    const error = systemError(status, 'listen', address, port ?? -1);
    process.nextTick(() => server.emit('error', error));
    return;
  }
  server._handle = handle;
  server._pipeName = port === undefined ? host : undefined;
  if (server._unref) handle.unref();
  if (port === undefined && (options.readableAll || options.writableAll)) share(address, options);
  process.nextTick(() => server._handle && server.emit('listening'));
}

/** @type {(path: string, options: any) => void} */
function share(path, { readableAll, writableAll }) {
  const fs = require('fs');
  fs.chmodSync(
    path,
    fs.statSync(path).mode | (readableAll ? 0o444 : 0) | (writableAll ? 0o222 : 0),
  );
}

/**
 * @this {any}
 * @param {number} status
 * @param {sockets.Accepted} connection
 */
function onAccept(status, connection) {
  if (status < 0) return void this.emit('error', systemError(status, 'accept'));
  const { allowHalfOpen, highWaterMark, keepAlive, keepAliveInitialDelay, noDelay } = this;
  const socket = new Socket({
    allowHalfOpen,
    highWaterMark,
    keepAlive,
    keepAliveInitialDelay,
    noDelay,
  });
  const channel = socket[CHANNEL];
  const handle = channel.open(this._pipeName !== undefined);
  if (channel.isPipe) handle.showHost(this._pipeName);
  handle.adopt(connection);
  if (this.maxConnections != null && this._connections >= this.maxConnections) {
    const ends = Object.fromEntries(END_FIELDS.map((field) => [field, socket[field]]));
    socket.destroy();
    return void this.emit('drop', channel.isPipe ? undefined : ends);
  }
  const peer = this.blockList && handle.peerAddress();
  if (peer && this.blockList.check(peer.address, peer.family)) return void socket.destroy();
  channel.configure();
  if (this.pauseOnConnect) socket.readableFlowing = false;
  else socket.read(0);
  this._connections++;
  // A socket can be handed to another server, but counts for the one that accepted it.
  socket.server = socket._server = this;
  this.emit('connection', socket);
}

/** @param {any} server */
function closeIfDrained(server) {
  if (server._handle === null && server._connections === 0)
    process.nextTick(() => server.emit('close'));
}

/** @type {(server: any, signal: AbortSignal | undefined) => void} */
function closeOnAbort(server, signal) {
  checkSignal(signal, 'options.signal');
  const close = () => server.close();
  if (signal?.aborted) process.nextTick(close);
  else if (signal) server.once('close', onAbort(signal, close));
}

inherit(Server, EventEmitter, {
  /** @param {any[]} args */
  listen(...args) {
    const [given, callback] = parseEndpoint(args);
    if (this._handle) {
      throw coded(
        Error,
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    }
    if (given._handle || given.handle || given.fd >= 0)
      throw unsupported('listening on a handle or descriptor');
    if (callback) this.once('listening', callback);
    closeOnAbort(this, given.signal);
    const options = {
      ...given,
      backlog: given.backlog || args.slice(1).find((arg) => typeof arg === 'number'),
    };
    const isAnyPort =
      args.length === 0 || typeof args[0] === 'function' || ('port' in given && given.port == null);
    const epoch = ++this[EPOCH];

    if (isAnyPort || typeof given.port === 'number' || typeof given.port === 'string') {
      const port = isAnyPort ? 0 : portNumber(given.port, 'options.port');
      if (!given.host) {
        bind(this, undefined, port, options);
        return this;
      }
      /** @type {(error: any, found?: { address: string }[]) => void} */
      const afterLookup = (error, found = []) => {
        if (this[EPOCH] !== epoch) return;
        if (error) this.emit('error', error);
        else bind(this, found[0].address, port, options);
      };
      checkType(given.host, 'hostname', 'string');
      sockets.claim(given.host);
      if (sockets.ipVersion(given.host))
        process.nextTick(afterLookup, null, [{ address: given.host }]);
      else lookup(given.host, {}, afterLookup);
    } else if (isPath(given.path)) {
      bind(this, given.path, undefined, options);
    } else {
      const isAttempt = 'port' in given || 'path' in given;
      throw invalidArgValue(
        'options',
        given,
        isAttempt ? undefined : 'must have the property "port" or "path"',
      );
    }
    return this;
  },

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    this[EPOCH]++;
    if (typeof callback === 'function') {
      const failure = () =>
        callback(coded(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.'));
      this.once('close', this._handle ? callback : failure);
    }
    this._handle?.close();
    this._handle = null;
    closeIfDrained(this);
    return this;
  },

  /** Called by each accepted socket as it is destroyed. */
  _release() {
    this._connections--;
    closeIfDrained(this);
  },

  address() {
    return this._pipeName ?? this._handle?.localAddress() ?? null;
  },

  /** @param {(error: null, count: number) => void} callback */
  getConnections(callback) {
    process.nextTick(callback, null, this._connections);
    return this;
  },

  ref() {
    this._unref = false;
    this._handle?.ref();
    return this;
  },

  unref() {
    this._unref = true;
    this._handle?.unref();
    return this;
  },

  get listening() {
    return Boolean(this._handle);
  },

  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  },

  /** @type {(error: any, event: string, socket: any) => void} */
  [EventEmitter.captureRejectionSymbol](error, event, socket) {
    if (event === 'connection') socket.destroy(error);
    else this.emit('error', error);
  },
});

module.exports = /** @type {any} */ (Server);
