'use strict';
// The certificates that are trusted where a script names none.

const process = require('process');
const { coded, invalidArgType, invalidArgValue } = require('internal/errors');
const native = require('internal/tls/native');
const { checkList, checkType } = require('internal/validate');

/** @type {Record<string, Buffer[]>} */
const loaded = {};

/** @type {Record<string, () => Buffer[]>} */
const SOURCES = {
  default: () => [...roots('system'), ...roots('extra')],
  system: () => native.systemRoots(),
  // jsrun carries no list of its own.
  bundled: () => roots('system'),

  extra() {
    const path = native.extraRootsFile();
    try {
      return path ? native.readCertificates(require('fs').readFileSync(path)) : [];
    } catch (error) {
      process.emitWarning(`Ignoring extra certs from \`${path}\`, load failed: ${Object(error).message}`);
      return [];
    }
  },
};

/** @type {(source: string) => Buffer[]} */
const roots = (source) => (loaded[source] ??= SOURCES[source]());

/** @type {(pem: unknown, name: string) => void} */
function checkPem(pem, name) {
  if (typeof pem === 'string' || ArrayBuffer.isView(pem)) return;
  throw invalidArgType(name, 'of type string or an instance of Buffer, TypedArray, or DataView', pem);
}

/**
 * The certificates in a PEM text, or in each of a list.
 * @type {(given: unknown, name: string) => Buffer[]}
 */
const certificatesIn = (given, name) => [given].flat().flatMap((pem) => (checkPem(pem, name), native.readCertificates(pem)));

/** @param {string} [type] */
function getCACertificates(type = 'default') {
  checkType(type, 'type', 'string');
  if (!Object.hasOwn(SOURCES, type)) throw invalidArgValue('type', type);
  const lines = (/** @type {Buffer} */ der) => der.toString('base64').replace(/.{1,64}/g, '$&\n');
  return Object.freeze(roots(type).map((der) => `-----BEGIN CERTIFICATE-----\n${lines(der)}-----END CERTIFICATE-----\n`));
}

/** @param {unknown[]} certs */
function setDefaultCACertificates(certs) {
  checkList(certs, 'certs');
  const found = certificatesIn(certs, 'certs');
  if (found.length === 0 && certs.length > 0) {
    throw coded(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'No valid certificates found in the provided array');
  }
  loaded.default = found;
}

module.exports = { certificatesIn, checkPem, getCACertificates, roots, setDefaultCACertificates };
