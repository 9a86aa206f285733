'use strict';
// node:https is `http` over the sockets of `tls`.

const { defineLazy } = require('internal/inherit');

/** @type {(url: any, given?: any, callback?: Function) => any} */
function request(url, given, callback) {
  const [options, onResponse] = require('internal/http/target').parseArguments(url, given, callback);
  return new (require('internal/http/request'))({ ...options, _defaultAgent: https.globalAgent }, onResponse);
}

/** @type {Record<string, any>} */
const https = {
  request,
  /** @type {(url: any, options?: any, callback?: Function) => any} */
  get: (url, options, callback) => request(url, options, callback).end(),
  /** @type {(options?: any, onRequest?: Function) => any} */
  createServer: (options, onRequest) => new (require('internal/https/server'))(options, onRequest),
};

const agentClass = () => require('internal/https/agent');

defineLazy(https, 'Agent', agentClass);
defineLazy(https, 'Server', () => require('internal/https/server'));
defineLazy(https, 'globalAgent', () => new (agentClass())({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }));

module.exports = https;
