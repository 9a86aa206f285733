'use strict';
// The causes of a failed fetch. Programs tell them apart by Node's names and codes.

/** @type {(name: string, code: string, message: string) => Error} */
const fault = (name, code, message) => Object.assign(new Error(message), { name, code: `UND_ERR_${code}` });

const faults = {
  bodyTimeout: () => fault('BodyTimeoutError', 'BODY_TIMEOUT', 'Body Timeout Error'),
  /** @type {(address: string, limit: number) => Error} */
  connectTimeout: (address, limit) =>
    fault('ConnectTimeoutError', 'CONNECT_TIMEOUT', `Connect Timeout Error (attempted address: ${address}, timeout: ${limit}ms)`),
  expect: () => fault('NotSupportedError', 'NOT_SUPPORTED', 'expect header not supported'),
  /** @param {string} name */
  header: (name) => fault('InvalidArgumentError', 'INVALID_ARG', `invalid ${name} header`),
  headersTimeout: () => fault('HeadersTimeoutError', 'HEADERS_TIMEOUT', 'Headers Timeout Error'),
  length: () =>
    fault('RequestContentLengthMismatchError', 'REQ_CONTENT_LENGTH_MISMATCH', 'Request body length does not match content-length header'),
  upgrade: () => fault('SocketError', 'SOCKET', 'bad upgrade'),
};

/**
 * An error of the `http` client as `fetch` words it. Those of the system stay as they are.
 * @type {(error: any) => unknown}
 */
function causeOf(error) {
  const { code = '', reason, syscall } = error;
  if (code === 'ECONNRESET' && !syscall) return fault('SocketError', 'SOCKET', 'other side closed');
  if (code === 'HPE_HEADER_OVERFLOW') return fault('HeadersOverflowError', 'HEADERS_OVERFLOW', 'Headers Overflow Error');
  if (!code.startsWith('HPE_')) return error;
  return Object.assign(new Error(`Response does not match the HTTP/1.1 protocol (${reason})`), { name: 'HTTPParserError' });
}

module.exports = { causeOf, faults };
