'use strict';
// What a client and a server decide in a handshake. With no agreement, the connection is private.

const { contextFault, protocolsOf } = require('internal/tls/context');
const { errorOf } = require('internal/tls/handle');
const native = require('internal/tls/native');

/** @typedef {import('internal/tls/handle').Role} Role */

const CONTEXT = Symbol('context');
/** What the handshake came to, which on a private connection is nothing. */
const AGREEMENT = Symbol('agreement');

/** @type {(message: string, details?: object) => Error} */
const reset = (message, details) => Object.assign(new Error(message), { code: 'ECONNRESET' }, details);

/**
 * Notes the agreement, and gives the error if the peer's chain is not to be trusted.
 * @type {(socket: any, agreement: native.Agreement | undefined, isChecked: boolean, isClient: boolean) => Error | undefined}
 */
function settle(socket, agreement, isChecked, isClient) {
  socket[AGREEMENT] = agreement;
  socket.alpnProtocol = agreement?.protocol || false;
  socket.secureConnecting = false;
  socket.servername ||= false;
  const fault = agreement && isChecked && native.verify(agreement.chain, socket[CONTEXT].trusted, isClient);
  return fault ? errorOf(fault) : undefined;
}

/** @type {(socket: any, error: any) => void} */
function authorize(socket, error) {
  socket.authorized = !error;
  if (error) socket.authorizationError = error.code || error.message;
}

/** @type {(socket: any, transport: any, options: any) => Role} */
function clientRole(socket, transport, options) {
  const { servername = '', path, host, port, localAddress } = options;
  const settings = { ...socket[CONTEXT].settings, protocols: protocolsOf(options.ALPNProtocols) };
  // Bad settings throw now, to whoever gave them.
  const session = native.connect(settings, servername || '');
  return {
    open: () => session,

    judge(agreement) {
      socket.servername = servername;
      const name = servername || host || transport._host || 'localhost';
      const error =
        settle(socket, agreement, true, false) ??
        (agreement && options.checkServerIdentity?.(name, socket.getPeerCertificate(true)));
      authorize(socket, error);
      if (error && options.rejectUnauthorized) socket.destroy(error);
    },

    announce() {
      socket.emit('secure');
      socket.emit('secureConnect');
    },

    hangUp: () =>
      reset('Client network socket disconnected before secure TLS connection was established', {
        path, host, port, localAddress,
      }),
  };
}

/** @type {(socket: any, options: any) => Role} */
function serverRole(socket, options) {
  const { ALPNCallback, SNICallback, requestCert, rejectUnauthorized } = options;
  let isGreeted = false;

  /** @type {(hello: native.Hello) => (string | Uint8Array)[]} */
  function protocolsFor({ servername, protocols: offered }) {
    if (!ALPNCallback || offered.length === 0) return protocolsOf(options.ALPNProtocols);
    const protocols = offered.map(String);
    const chosen = ALPNCallback.call(socket, { servername, protocols });
    if (chosen !== undefined) return [`${chosen}`];
    // Wanting only a name that was not offered has the handshake refused.
    const taken = new Set(protocols);
    let number = 0;
    while (taken.has(`${number}`)) number++;
    return [`${number}`];
  }

  return {
    open: native.listen,

    greet(hello, answer) {
      if (isGreeted) return;
      isGreeted = true;
      socket.servername = hello.servername;
      /** @type {(error?: Error | null, context?: unknown) => void} */
      const choose = (error, context) => {
        if (context) error ??= contextFault(context);
        if (error) return void socket.destroy(error);
        socket[CONTEXT] = context || socket[CONTEXT];
        const protocols = protocolsFor(hello);
        answer({ ...socket[CONTEXT].settings, protocols, requestCert, requireCert: rejectUnauthorized });
      };
      if (SNICallback && hello.servername) SNICallback.call(socket, hello.servername, choose);
      else choose();
    },

    judge(agreement) {
      const error = settle(socket, agreement, requestCert, true);
      if (requestCert) authorize(socket, error);
      if (error && rejectUnauthorized) socket.destroy(error);
    },

    announce: () => socket.emit('secure'),
    hangUp: () => reset('socket hang up'),
  };
}

module.exports = { AGREEMENT, CONTEXT, clientRole, serverRole };
