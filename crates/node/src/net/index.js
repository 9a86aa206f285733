'use strict';

const { defineLazy } = require('internal/inherit');
const { parseEndpoint } = require('internal/net/endpoint');
const Server = require('internal/net/server');
const Socket = require('internal/net/socket');
const { ipVersion } = require('internal/net/native');
const { checkType } = require('internal/validate');

const dialling = () => require('internal/net/dial');

/** @param {any[]} args */
function connect(...args) {
  const [options] = parseEndpoint(args);
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(...args);
}

module.exports = {
  Server,
  Socket,
  Stream: Socket,
  connect,
  createConnection: connect,

  /** @type {(options?: any, onConnection?: Function) => any} */
  createServer(options, onConnection) {
    return new Server(options, onConnection);
  },

  /** @type {(text: unknown) => number} */
  isIP: (text) => ipVersion(text),
  /** @type {(text: unknown) => boolean} */
  isIPv4: (text) => ipVersion(text) === 4,
  /** @type {(text: unknown) => boolean} */
  isIPv6: (text) => ipVersion(text) === 6,

  getDefaultAutoSelectFamily: () => dialling().defaults.autoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: () => dialling().defaults.attemptTimeout,

  /** @param {boolean} value */
  setDefaultAutoSelectFamily(value) {
    checkType(value, 'value', 'boolean');
    dialling().defaults.autoSelectFamily = value;
  },

  /** @param {number} value */
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    dialling().defaults.attemptTimeout = dialling().attemptTimeoutOf(value, 'value');
  },
};

defineLazy(module.exports, 'BlockList', () => require('internal/net/block_list').BlockList);
defineLazy(module.exports, 'SocketAddress', () => require('internal/net/socket_address'));
