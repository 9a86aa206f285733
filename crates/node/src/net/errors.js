'use strict';

const { coded } = require('internal/errors');
const { whyUnreachable } = require('internal/net/native');

/**
 * The error for a failed system call, with the address that it concerned.
 * @type {(errno: number, syscall: string, address?: string, port?: number) => any}
 */
function systemError(errno, syscall, address, port) {
  const util = require('util');
  const code = util.getSystemErrorName(errno);
  const description = syscall === 'listen' ? `: ${util.getSystemErrorMessage(errno)}` : '';
  const place = address === undefined ? '' : ` ${address}${Number(port) > 0 ? `:${port}` : ''}`;
  const why = code === 'ENETUNREACH' ? whyUnreachable() : '';
  const error = new Error(`${syscall} ${code}${description}${place}${why}`);
  Object.assign(error, description ? { code, errno, syscall } : { errno, code, syscall });
  return Object.assign(error, place && { address }, port && { port });
}

/** @type {(code: string) => number} */
const errnoOf = (code) =>
  Number([...require('util').getSystemErrorMap()].find(([, [name]]) => name === code)?.[0]);

/** @type {(address: unknown) => Error} */
const invalidAddress = (address) =>
  coded(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${address}`);

/** @type {(port: any, name: string) => number} */
function portNumber(port, name) {
  const isNumeric = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  if (isNumeric && Number(port) === (Number(port) & 0xffff)) return Number(port);
  const received = require('internal/stream/errors').describe(port);
  throw coded(
    RangeError,
    'ERR_SOCKET_BAD_PORT',
    `${name} should be >= 0 and < 65536. Received ${received}.`,
  );
}

module.exports = { errnoOf, invalidAddress, portNumber, systemError };
