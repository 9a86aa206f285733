'use strict';
// The pool of a client's sockets. `sockets`, `freeSockets` and `requests` each have a list for every
// name that has any, and packages read and change them, so they are all the state that there is.

const EventEmitter = require('events');
const net = require('net');
const { invalidArgValue, outOfRange, unsupported } = require('internal/errors');
const { inherit } = require('internal/inherit');
const { checkType } = require('internal/validate');

/** @typedef {(error: any, socket?: any) => void} OnSocket */

/** The options of a request that waits. */
const OPTIONS = Symbol('options');

/**
 * @this {any}
 * @param {any} [given]
 * @returns {any}
 */
function Agent(given) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [given]);
  const agent = /** @type {any} */ (this);
  /** @type {Function} */ (EventEmitter).call(agent);
  // A request's `path` would be taken for that of a Unix socket.
  const options = { __proto__: null, ...given, noDelay: given?.noDelay ?? true, path: null };
  const { agentKeepAliveTimeoutBuffer: margin, maxTotalSockets = Infinity } = options;
  const scheduling = options.scheduling || 'lifo';
  if (scheduling !== 'fifo' && scheduling !== 'lifo') {
    throw invalidArgValue('scheduling', scheduling, "must be one of: 'fifo', 'lifo'");
  }
  checkType(maxTotalSockets, 'maxTotalSockets', 'number');
  if (!(maxTotalSockets >= 1)) throw outOfRange('maxTotalSockets', '>= 1', maxTotalSockets);
  if (options.proxyEnv) throw unsupported('the proxyEnv option of http.Agent');
  Object.assign(agent, {
    options,
    defaultPort: options.defaultPort || 80,
    protocol: options.protocol || 'http:',
    requests: Object.create(null),
    sockets: Object.create(null),
    freeSockets: Object.create(null),
    keepAliveMsecs: options.keepAliveMsecs || 1000,
    keepAlive: options.keepAlive || false,
    maxSockets: options.maxSockets || Agent.defaultMaxSockets,
    maxFreeSockets: options.maxFreeSockets || 256,
    scheduling,
    maxTotalSockets,
    totalSocketCount: 0,
    agentKeepAliveTimeoutBuffer: Number.isFinite(margin) && margin >= 0 ? margin : 1000,
  });
  agent.on('free', onFree);
}

Agent.defaultMaxSockets = Infinity;

/** @type {(lists: Record<string, any[]>, name: string, item: any) => void} */
function enlist(lists, name, item) {
  (lists[name] ??= []).push(item);
}

/** @type {(lists: Record<string, any[]>, name: string, item: any) => void} */
function delist(lists, name, item) {
  const at = lists[name]?.indexOf(item) ?? -1;
  if (at < 0) return;
  if (lists[name].length === 1) delete lists[name];
  else lists[name].splice(at, 1);
}

/**
 * Calls back once, whether `connect` returns its socket or passes it on.
 * @type {(connect: (done: OnSocket) => any, done: OnSocket) => void}
 */
function dial(connect, done) {
  let isDone = false;
  /** @type {OnSocket} */
  const once = (error, socket) => {
    if (isDone) return;
    isDone = true;
    done(error, socket);
  };
  const socket = connect(once);
  if (socket) once(null, socket);
}

/**
 * The name for TLS to ask for, which cannot be an address.
 * @type {(request: any, options: any) => string}
 */
function serverNameOf(request, options) {
  const header = request.getHeader?.('host');
  if (header) checkType(header, 'options.headers.host', 'string');
  const name = !header ? options.host : header.startsWith('[') ? '' : header.split(':', 1)[0];
  return net.isIP(name) ? '' : name;
}

/** @type {(agent: any, name: string) => number} */
const countOf = (agent, name) => (agent.sockets[name]?.length ?? 0) + (agent.freeSockets[name]?.length ?? 0);

/** @type {(agent: any, name: string) => boolean} */
const hasRoom = (agent, name) => countOf(agent, name) < agent.maxSockets && agent.totalSocketCount < agent.maxTotalSockets;

/** @type {(agent: any, request: any, socket: any) => void} */
function lend(agent, request, socket) {
  request.onSocket(socket);
  if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0)) socket.setTimeout?.(request.timeout);
}

/**
 * A socket at rest has nothing to say. Whatever it does, it is no longer fit for a request.
 * @this {any}
 */
function retire() {
  this.destroy();
  this.emit('agentRemove');
}

/** @type {(agent: any, name: string) => any} */
function takeFree(agent, name) {
  while (name in agent.freeSockets) {
    const socket = agent.freeSockets[name].at(agent.scheduling === 'fifo' ? 0 : -1);
    delist(agent.freeSockets, name, socket);
    if (socket.writable) return socket.off('data', retire);
    socket.destroy();
  }
}

/**
 * Gives a socket to the next request that waits, or else keeps or closes it.
 * @this {any}
 * @param {any} socket
 * @param {any} options
 */
function onFree(socket, options) {
  const name = this.getName(options);
  if (!socket.writable) return void socket.destroy();
  const next = this.requests[name]?.[0];
  if (next) {
    delist(this.requests, name, next);
    return lend(this, next, socket);
  }
  const isKept =
    this.keepAlive &&
    socket._httpMessage?.shouldKeepAlive &&
    (this.freeSockets[name]?.length ?? 0) < this.maxFreeSockets &&
    countOf(this, name) <= this.maxSockets &&
    // Those who wait for another host need its place.
    (this.totalSocketCount < this.maxTotalSockets || Object.keys(this.requests).length === 0) &&
    this.keepSocketAlive(socket);
  if (!isKept) return void socket.destroy();
  socket._httpMessage = null;
  delist(this.sockets, name, socket);
  enlist(this.freeSockets, name, socket);
  socket.once('error', retire).on('data', retire);
}

/**
 * Opens a socket for a request that waits, with a preference for this name.
 * @type {(agent: any, name: string) => void}
 */
function refill(agent, name) {
  const needy = [name, ...Object.keys(agent.requests)].find((each) => each in agent.requests && hasRoom(agent, each));
  if (needy === undefined) return;
  const [request] = agent.requests[needy];
  agent.createSocket(request, request[OPTIONS], (/** @type {any} */ error, /** @type {any} */ socket) => {
    if (!error) return void socket.emit('free');
    if (!agent.requests[needy]?.includes(request)) return;
    delist(agent.requests, needy, request);
    request.onSocket(undefined, error);
    refill(agent, needy);
  });
}

/**
 * Counts a socket as the agent's until it closes or is taken away.
 * @type {(agent: any, socket: any, options: any) => void}
 */
function adopt(agent, socket, options) {
  const name = agent.getName(options);
  const listeners = Object.entries({
    free: () => agent.emit('free', socket, options),
    timeout: () => agent.freeSockets[name]?.includes(socket) && socket.destroy(),
    close: disown,
    agentRemove: disown,
  });
  function disown() {
    for (const [event, listener] of listeners) socket.removeListener(event, listener);
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  }
  enlist(agent.sockets, name, socket);
  agent.totalSocketCount++;
  for (const [event, listener] of listeners) socket.on(event, listener);
}

inherit(Agent, EventEmitter, {
  /** @param {any[]} args */
  createConnection(...args) {
    return /** @type {Function} */ (net.createConnection)(...args);
  },

  /** @param {any} [options] */
  getName({ host, port, localAddress, family, socketPath } = {}) {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return `${name}${family === 4 || family === 6 ? `:${family}` : ''}${socketPath ? `:${socketPath}` : ''}`;
  },

  /** @type {(request: any, given: any) => void} */
  addRequest(request, given) {
    const options = { __proto__: null, ...given, ...this.options };
    if (options.socketPath) options.path = options.socketPath;
    options.servername ??= serverNameOf(request, options);
    const name = this.getName(options);
    const socket = takeFree(this, name);
    if (socket) {
      this.reuseSocket(socket, request);
      enlist(this.sockets, name, socket);
      lend(this, request, socket);
    } else if (hasRoom(this, name)) {
      this.createSocket(request, options, (/** @type {any} */ error, /** @type {any} */ created) =>
        error ? request.onSocket(undefined, error) : lend(this, request, created),
      );
    } else {
      request[OPTIONS] = options;
      enlist(this.requests, name, request);
    }
  },

  /** @type {(request: any, given: any, done: OnSocket) => void} */
  createSocket(request, given, done) {
    const options = { __proto__: null, ...given, ...this.options, path: given.socketPath ?? this.options.socketPath ?? null };
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    dial(
      (onCreated) => this.createConnection(options, onCreated),
      (error, socket) => {
        if (!error) adopt(this, socket, options);
        done(error, socket);
      },
    );
  },

  /** @type {(socket: any, options: any) => void} */
  removeSocket(socket, options) {
    const name = this.getName(options);
    delist(this.sockets, name, socket);
    delist(this.freeSockets, name, socket);
    refill(this, name);
  },

  /** @param {any} socket */
  keepSocketAlive(socket) {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    const hint = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers['keep-alive'])?.[1];
    if (hint) {
      // The margin keeps a request from crossing the server's close.
      const patience = Number(hint) * 1000 - this.agentKeepAliveTimeoutBuffer;
      if (patience <= 0) return false;
      timeout = Math.min(timeout, patience);
    }
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  },

  /** @type {(socket: any, request: any) => void} */
  reuseSocket(socket, request) {
    socket.off('error', retire);
    socket.ref?.();
    request.reusedSocket = true;
  },

  destroy() {
    for (const lists of [this.freeSockets, this.sockets]) {
      for (const socket of Object.values(lists).flat()) socket.destroy();
    }
  },
});

const defaults = { agent: new /** @type {any} */ (Agent)({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }) };

module.exports = { Agent: /** @type {any} */ (Agent), defaults, dial };
