'use strict';

const process = require('process');
const { coded, invalidArgType } = require('internal/errors');
const { CHANNEL } = require('internal/net/channel');
const { errnoOf, invalidAddress, portNumber, systemError } = require('internal/net/errors');
const { ipVersion } = require('internal/net/native');
const spans = require('internal/perf_hooks/spans');
const { checkInteger, checkType } = require('internal/validate');
const { clearTimeout, setTimeout } = require('internal/timers/originals');

/** @typedef {import('internal/net/endpoint').Found} Found */

const LEAST_ATTEMPT_TIMEOUT = 10;

const defaults = { autoSelectFamily: true, attemptTimeout: 500 };

/** @type {(value: any, name: string) => number} */
function attemptTimeoutOf(value, name) {
  checkInteger(value, name, 1, 2 ** 31 - 1);
  return Math.max(value, LEAST_ATTEMPT_TIMEOUT);
}

/** Connects a socket: finds its host's addresses, and tries one after another. */
class Dial {
  /**
   * Checks the options, and throws at a bad one.
   * @param {any} socket
   * @param {any} options
   * @param {() => void} onConnect
   */
  constructor(socket, options, onConnect) {
    this.socket = socket;
    this.options = options;
    this.onConnect = onConnect;
    /** @type {import('internal/net/native').Handle | null} */
    this.handle = null;
    /** @type {Error[]} */
    this.failures = [];
    this.host = options.host || 'localhost';
    this.port = 0;
    this.triesAll = options.autoSelectFamily ?? defaults.autoSelectFamily;
    this.attemptTimeout = defaults.attemptTimeout;
    if (options.path) checkType(options.path, 'options.path', 'string');
    else this.checkTcpOptions();
  }

  checkTcpOptions() {
    const { port, localAddress, localPort, autoSelectFamilyAttemptTimeout: timeout } = this.options;
    checkType(this.host, 'options.host', 'string');
    if (localAddress && !ipVersion(localAddress)) throw invalidAddress(localAddress);
    if (localPort) checkType(localPort, 'options.localPort', 'number');
    if (port !== undefined && typeof port !== 'number' && typeof port !== 'string') {
      throw invalidArgType('options.port', 'one of type number or string', port);
    }
    this.port = portNumber(port ?? 0, 'Port');
    checkType(this.triesAll, 'options.autoSelectFamily', 'boolean');
    if (timeout != null)
      this.attemptTimeout = attemptTimeoutOf(timeout, 'options.autoSelectFamilyAttemptTimeout');
    if (!ipVersion(this.host) && this.options.lookup != null)
      checkType(this.options.lookup, 'options.lookup', 'function');
  }

  /** False once the socket is destroyed, even if it has since been connected anew. */
  get isWanted() {
    return this.socket.connecting && this.socket._handle === this.handle;
  }

  start() {
    const { host, options, socket } = this;
    this.handle = socket._handle;
    socket._handle.showHost(options.path || host);
    const family = ipVersion(host);
    if (options.path) {
      socket._handle.connect((/** @type {number} */ status) => {
        if (!this.isWanted) return;
        if (status < 0) socket.destroy(systemError(status, 'connect', options.path));
        else this.onConnect();
      }, options.path);
    } else if (family) {
      process.nextTick(() => this.attempt([{ address: host, family }]));
    } else {
      socket._host = host;
      const all = this.triesAll && !options.family && !options.localAddress;
      const hints = { family: options.family, hints: options.hints || 0, ...(all && { all }) };
      // Read at each call, since tests replace it.
      (options.lookup ?? require('dns').lookup)(host, hints, (/** @type {any[]} */ ...answer) =>
        this.afterLookup(all, answer),
      );
    }
  }

  /** @type {(all: boolean, answer: any[]) => void} */
  afterLookup(all, [error, result, family]) {
    const { host, socket } = this;
    if (!this.isWanted) return;
    /** @type {Found[]} */
    const found = (Array.isArray(result) ? result : [{ address: result, family }]).slice(
      0,
      all ? undefined : 1,
    );
    for (const each of found) socket.emit('lookup', error ?? null, each.address, each.family, host);
    const usable = found.filter(({ address }) => typeof address === 'string' && ipVersion(address));
    if (!error && usable.length === 0) error = invalidAddress(found[0]?.address);
    if (!error && usable[0].family !== 4 && usable[0].family !== 6) {
      const message = `Invalid address family: ${usable[0].family} ${host}:${this.port}`;
      error = Object.assign(coded(RangeError, 'ERR_INVALID_ADDRESS_FAMILY', message), {
        host,
        port: this.port,
      });
    }
    if (error) process.nextTick(() => socket.destroy(error));
    else this.attempt(alternateFamilies(usable));
  }

  /** @param {Found[]} candidates */
  attempt([{ address, family }, ...others]) {
    const { options, port, socket } = this;
    if (!this.isWanted) return;
    if (socket[CHANNEL].blockList?.check(address, `ipv${family}`)) {
      this.failures.push(coded(Error, 'ERR_IP_BLOCKED', `IP(${address}) is blocked by net.BlockList`));
      return this.moveOn(others);
    }
    socket.emit('connectionAttempt', address, port, family);
    if (!this.isWanted) return;

    const endSpan = spans.begin?.('net', 'connect');
    /** @param {number} status */
    const giveUp = (status) => {
      const error = systemError(status, 'connect', address, port);
      this.failures.push(error);
      socket.emit('connectionAttemptFailed', address, port, family, error);
      this.moveOn(others);
    };
    const onTimeout = () => {
      if (!this.isWanted) return;
      socket.emit('connectionAttemptTimeout', address, port, family);
      this.failures.push(systemError(errnoOf('ETIMEDOUT'), 'connect', address, port));
      this.attempt(others);
    };
    const timer =
      others.length > 0 ? setTimeout(onTimeout, this.attemptTimeout).unref() : undefined;
    /** @param {number} status */
    const done = (status) => {
      clearTimeout(timer);
      if (!this.isWanted) return;
      if (status < 0) return giveUp(status);
      this.onConnect();
      endSpan?.({ host: address, port });
    };
    const binds = options.localAddress || options.localPort;
    const from = binds
      ? [options.localAddress || (family === 4 ? '0.0.0.0' : '::'), options.localPort || 0]
      : [];
    socket._handle.connect(done, address, port, ...from);
  }

  /** @param {Found[]} others What is left to try after a failure. */
  moveOn(others) {
    const { failures } = this;
    if (others.length > 0) this.attempt(others);
    else this.socket.destroy(failures.length > 1 ? aggregate(failures) : failures[0]);
  }
}

/**
 * Takes IPv4 and IPv6 in turn, so that one broken network does not hold up the other.
 * @type {(found: Found[]) => Found[]}
 */
function alternateFamilies(found) {
  const first = found.filter(({ family }) => family === found[0].family);
  const second = found.filter(({ family }) => family !== found[0].family);
  return found.flatMap((_, index) => [first[index], second[index]]).filter(Boolean);
}

/** @type {(errors: any[]) => Error} */
const aggregate = (errors) => Object.assign(new AggregateError(errors), { code: errors[0].code });

module.exports = { Dial, attemptTimeoutOf, defaults };
