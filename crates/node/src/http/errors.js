'use strict';

const { coded } = require('internal/errors');

/** @type {(message: 'aborted' | 'socket hang up') => Error} */
const connectionReset = (message) => Object.assign(new Error(message), { code: 'ECONNRESET' });

/** @type {(verb: string) => Error} */
const headersSent = (verb) =>
  coded(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${verb} headers after they are sent to the client`);

module.exports = { connectionReset, headersSent };
