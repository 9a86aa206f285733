'use strict';

const { Buffer } = require('buffer');
const { coded, unsupported } = require('internal/errors');
const native = require('internal/tls/native');
const { certificatesIn, checkPem, roots } = require('internal/tls/roots');

const VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const UNSUPPORTED = ['pfx', 'crl', 'pskCallback', 'requestOCSP', 'clientCertEngine', 'privateKeyEngine'];

/** @type {(version: string, bound: string) => number} */
function rankOf(version, bound) {
  if (VERSIONS.includes(version)) return VERSIONS.indexOf(version);
  const message = `${JSON.stringify(version)} is not a valid ${bound} TLS protocol version`;
  throw coded(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', message);
}

/** @param {any} options */
function versionsOf({ minVersion, maxVersion, secureProtocol }) {
  const tls = require('tls');
  const only = /^(TLSv1(_\d)?)_/.exec(secureProtocol)?.[1].replace('_', '.');
  const least = rankOf(only ?? minVersion ?? tls.DEFAULT_MIN_VERSION, 'minimum');
  const most = rankOf(only ?? maxVersion ?? tls.DEFAULT_MAX_VERSION, 'maximum');
  if (most < VERSIONS.indexOf('TLSv1.2')) throw unsupported('TLS before 1.2');
  return { allows12: least < VERSIONS.indexOf('TLSv1.3'), allows13: most === VERSIONS.indexOf('TLSv1.3') };
}

/** @type {(given: any, chain: Buffer[]) => native.Credentials | undefined} */
function credentialsOf(given, chain) {
  const keys = [given].flat().map((key) => key?.pem ?? key);
  if (keys.length > 1) throw unsupported('several keys in one TLS context');
  checkPem(keys[0], 'options.key');
  if (Buffer.from(keys[0]).includes('ENCRYPTED')) throw unsupported('encrypted private keys');
  return native.credentials(keys[0], chain);
}

/** What one end shows, whom it trusts, and which versions it speaks. */
class SecureContext {
  /** @param {any} options */
  constructor(options) {
    const lacking = UNSUPPORTED.find((name) => options[name]);
    if (lacking) throw unsupported(`the ${lacking} option of TLS`);
    const { ca, cert, key } = options;
    // This is also what throws in a build without TLS.
    const chain = certificatesIn(cert || '', 'options.cert');
    if (cert && chain.length === 0) throw coded(Error, 'ERR_OSSL_PEM_NO_START_LINE', 'the cert is no certificate in PEM form');
    this.chain = chain;
    this.authorities = ca ? certificatesIn(ca, 'options.ca') : undefined;
    this.settings = { ...versionsOf(options), credentials: key ? credentialsOf(key, chain) : undefined };
  }

  get trusted() {
    return this.authorities ?? roots('default');
  }
}

/** @param {unknown} context */
function contextFault(context) {
  if (context instanceof SecureContext) return undefined;
  return coded(TypeError, 'ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
}

/**
 * The names in `ALPNProtocols`: a list, or bytes with each name after its length.
 * @type {(given: any) => (string | Uint8Array)[]}
 */
function protocolsOf(given) {
  if (!ArrayBuffer.isView(given)) return Array.isArray(given) ? given.map((name) => Buffer.from(name)) : [];
  const bytes = new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  const names = [];
  for (let at = 0; at < bytes.length; at += bytes[at] + 1) names.push(bytes.subarray(at + 1, at + 1 + bytes[at]));
  return names;
}

module.exports = { SecureContext, contextFault, protocolsOf };
