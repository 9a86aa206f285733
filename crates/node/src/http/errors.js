'use strict';

const { coded } = require('internal/errors');

/** @type {(message: 'aborted' | 'socket hang up') => Error} */
const connectionReset = (message) => Object.assign(new Error(message), { code: 'ECONNRESET' });

/** @type {(verb: string) => Error} */
const headersSent = (verb) =>
  coded(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${verb} headers after they are sent to the client`);

const streamDestroyed = () => coded(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');

module.exports = { connectionReset, headersSent, streamDestroyed };
