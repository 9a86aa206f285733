'use strict';
// node:http. A server loads nothing of the client, nor a client of the server.

const { IncomingMessage } = require('internal/http/incoming');
const { METHODS, checkName, checkValue } = require('internal/http/native');
const { OutgoingMessage } = require('internal/http/outgoing');
const STATUS_CODES = require('internal/http/status');
const { MAX_HEADER_SIZE } = require('internal/http/wire');
const { defineLazy } = require('internal/inherit');
const { checkInteger, lacking } = require('internal/validate');

/** @type {(url: any, options?: any, callback?: Function) => any} */
function request(url, options, callback) {
  return new (require('internal/http/request'))(url, options, callback);
}

module.exports = {
  METHODS,
  STATUS_CODES,
  IncomingMessage,
  OutgoingMessage,
  request,
  ...lacking('http', ['setGlobalProxyFromEnv']),

  /** @type {(url: any, options?: any, callback?: Function) => any} */
  get(url, options, callback) {
    return request(url, options, callback).end();
  },

  /** @type {(options?: any, onRequest?: Function) => any} */
  createServer(options, onRequest) {
    return new (require('internal/http/server'))(options, onRequest);
  },

  /** @type {(name: unknown, label?: string) => void} */
  validateHeaderName: (name, label) => checkName(name, label),
  /** @type {(name: unknown, value: unknown) => void} */
  validateHeaderValue: (name, value) => checkValue(name, value),

  /**
   * No parser is ever idle, so every limit is met.
   * @param {number} most
   */
  setMaxIdleHTTPParsers: (most) => checkInteger(most, 'max', 1),

  get maxHeaderSize() {
    return MAX_HEADER_SIZE;
  },

  get globalAgent() {
    return require('internal/http/agent').defaults.agent;
  },

  set globalAgent(agent) {
    require('internal/http/agent').defaults.agent = agent;
  },
};

defineLazy(module.exports, 'Agent', () => require('internal/http/agent').Agent);
defineLazy(module.exports, 'ClientRequest', () => require('internal/http/request'));
defineLazy(module.exports, 'Server', () => require('internal/http/server'));
defineLazy(module.exports, 'ServerResponse', () => require('internal/http/response'));
