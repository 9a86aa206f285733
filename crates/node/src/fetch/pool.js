'use strict';
// The connections of `fetch`. As in Node, they are apart from those of `http`, and have other rules.

const net = require('net');
const { valueIn } = require('internal/http/native');
const { setImmediate } = require('internal/timers/originals');

const USUAL_IDLE = 4000;
const LONGEST_IDLE = 600_000;
/** Keeps a request from crossing the server's close. */
const MARGIN = 2000;

/** @type {Map<string, Pool>} Those that have a connection, by origin. */
const pools = new Map();

/** @param {string[]} headers Those of the last response. */
function idleLimit(headers = []) {
  const hint = /timeout=(\d+)/.exec(valueIn(headers, 'keep-alive') ?? '')?.[1];
  return hint ? Math.min(Number(hint) * 1000 - MARGIN, LONGEST_IDLE) : USUAL_IDLE;
}

/**
 * A socket at rest has nothing to say. Whatever it does, it is no longer fit for a request.
 * @this {any}
 */
function retire() {
  this.destroy();
}

/** The agent for one origin. */
class Pool {
  keepAlive = true;
  /** @type {{ socket: any, age: number }[]} The oldest, which is used first, is last. */
  #idle = [];
  #opened = 0;
  #closed = 0;
  #origin;

  /** @param {URL} url */
  constructor({ hostname, origin, port, protocol }) {
    this.#origin = origin;
    this.protocol = protocol;
    this.host = hostname.replace(/^\[|\]$/g, '');
    this.port = Number(port) || (protocol === 'https:' ? 443 : 80);
  }

  /** @param {any} request */
  addRequest(request) {
    for (let entry; (entry = this.#idle.pop()); ) {
      const { socket } = entry;
      if (socket.writable) return request.onSocket(socket.off('data', retire).setTimeout(0).ref());
    }
    request.onSocket(this.#connect());
  }

  #connect() {
    const { host, port } = this;
    const options = { host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 };
    const secrecy = { servername: net.isIP(host) ? undefined : host, ALPNProtocols: ['http/1.1'] };
    const socket = this.protocol === 'https:' ? require('tls').connect({ ...options, ...secrecy }) : net.connect(options);
    const entry = { socket, age: this.#opened++ };
    pools.set(this.#origin, this);
    socket.on('error', retire).on('timeout', retire);
    socket.on('free', () => this.#rest(entry));
    return socket.on('close', () => {
      const at = this.#idle.indexOf(entry);
      if (at >= 0) this.#idle.splice(at, 1);
      if (++this.#closed === this.#opened) pools.delete(this.#origin);
    });
  }

  /** @param {{ socket: any, age: number }} entry */
  #rest(entry) {
    const { socket, age } = entry;
    const limit = idleLimit(socket._httpMessage.res?.rawHeaders);
    socket._httpMessage = null;
    if (limit <= 0) return void socket.destroy();
    socket.on('data', retire).setTimeout(limit).unref();
    // A request that follows at once takes another connection, so a close that is on its way is seen first.
    setImmediate(() => {
      if (socket.destroyed) return;
      const at = this.#idle.findIndex((other) => other.age < age);
      this.#idle.splice(at < 0 ? Infinity : at, 0, entry);
    });
  }
}

/** @type {(url: URL) => Pool} */
module.exports = (url) => pools.get(url.origin) ?? new Pool(url);
