'use strict';

const HttpServer = require('internal/http/server');
const { inherit } = require('internal/inherit');
const { Server: TlsServer, speakTls } = require('internal/tls/server');

/**
 * An HTTP server that hears of each connection once it is secure.
 * @this {any}
 * @param {any} [options]
 * @param {Function} [onRequest]
 * @returns {any}
 */
function Server(options, onRequest) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [options, onRequest]);
  const server = /** @type {any} */ (this);
  if (typeof options === 'function') [options, onRequest] = [undefined, options];
  HttpServer.call(server, options, onRequest);
  const [serve] = server.listeners('connection');
  server.off('connection', serve).on('secureConnection', serve);
  server.on('tlsClientError', server.emit.bind(server, 'clientError'));
  speakTls(server, { ...options, ALPNProtocols: options?.ALPNProtocols ?? ['http/1.1'] });
}

inherit(Server, TlsServer, HttpServer.prototype);
Object.defineProperty(Server.prototype, 'constructor', { value: Server, enumerable: false });

module.exports = /** @type {any} */ (Server);
