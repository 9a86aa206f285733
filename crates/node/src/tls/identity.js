'use strict';
// Whom a certificate names: as an object for scripts, and against the host that was asked for.

const { hash } = require('internal/crypto/native');
const { coded } = require('internal/errors');
const { ipVersion } = require('internal/net/native');
const native = require('internal/tls/native');

/** @type {Record<string, string>} */
const ATTRIBUTES = {
  '2.5.4.3': 'CN', '2.5.4.5': 'serialNumber', '2.5.4.6': 'C', '2.5.4.7': 'L', '2.5.4.8': 'ST', '2.5.4.9': 'street',
  '2.5.4.10': 'O', '2.5.4.11': 'OU', '1.2.840.113549.1.9.1': 'emailAddress', '0.9.2342.19200300.100.1.1': 'UID',
  '0.9.2342.19200300.100.1.25': 'DC',
};

/** @param {[string, string][]} parts */
function nameOf(parts) {
  const name = Object.create(null);
  for (const [id, text] of parts) {
    const key = ATTRIBUTES[id] ?? id;
    name[key] = key in name ? [name[key], text].flat() : text;
  }
  return name;
}

/** @param {number} seconds */
function dateOf(seconds) {
  const [, day, month, year, time] = new Date(seconds * 1000).toUTCString().split(' ');
  return `${month} ${day.replace(/^0/, ' ')} ${time} ${year} GMT`;
}

/**
 * Keeps one name from passing for two in the list.
 * @type {(text: string) => string}
 */
const quoted = (text) => (/[^ -~]|[",'\\]/.test(text) ? JSON.stringify(text).replaceAll(',', '\\u002c') : text);

/** @type {(raw: Buffer | undefined) => any} */
function describe(raw) {
  const fields = raw && native.describe(raw);
  if (!fields) return {};
  /** @type {(algorithm: string) => string} */
  const fingerprint = (algorithm) => hash(algorithm, raw, 'hex').toUpperCase().match(/../g).join(':');
  const subjectaltname = fields.alternatives.map(([kind, text]) => `${kind}:${quoted(text)}`).join(', ');
  return {
    subject: nameOf(fields.subject),
    issuer: nameOf(fields.issuer),
    ...(subjectaltname && { subjectaltname }),
    ca: fields.isAuthority,
    valid_from: dateOf(fields.from),
    valid_to: dateOf(fields.to),
    fingerprint: fingerprint('sha1'),
    fingerprint256: fingerprint('sha256'),
    fingerprint512: fingerprint('sha512'),
    serialNumber: fields.serial.replace(/^00(?=.)/, ''),
    raw,
  };
}

/**
 * Describes a chain's first certificate, and links each to its issuer, as far as those are known.
 * @type {(chain: Buffer[], trusted: Buffer[]) => any}
 */
function describeChain(chain, trusted) {
  const first = describe(chain[0]);
  const linked = new Map([[chain[0], first]]);
  for (let last = first; last.raw && !last.issuerCertificate; last = last.issuerCertificate ?? {}) {
    const candidates = [last.raw, ...trusted, ...chain];
    const raw = candidates[native.findIssuer(last.raw, candidates) ?? -1];
    if (raw) last.issuerCertificate = linked.getOrInsertComputed(raw, describe);
  }
  return first;
}

/**
 * A wildcard stands within the first label only, and not right under a top-level domain.
 * @type {(host: string, pattern: string) => boolean}
 */
function matchesHost(host, pattern) {
  /** @type {(name: string) => string[]} */
  const labels = (name) => name.replace(/\.$/, '').replace(/[A-Z]/g, (it) => it.toLowerCase()).split('.');
  const [[label, ...domain], [first, ...rest]] = [host, pattern].map(labels);
  if (/[^!-~]/.test(pattern) || [label, first, ...rest].includes('') || domain.join('.') !== rest.join('.')) return false;
  const [before, after, ...more] = first.split('*');
  if (after === undefined || first.includes('xn--')) return label === first;
  const fits = label.length >= before.length + after.length && label.startsWith(before) && label.endsWith(after);
  return fits && more.length === 0 && rest.length >= 2;
}

/** @type {(address: string) => string} */
const canonical = (address) =>
  ipVersion(address) === 6 ? new (require('url').URL)(`http://[${address.split('%')[0]}]`).hostname.slice(1, -1) : address;

/** @type {(host: string, cert: any) => string | undefined} */
function mismatch(host, { subject, subjectaltname }) {
  /** @type {(kind: string) => string[]} */
  const named = (kind) => `${subjectaltname}`.split(', ').flatMap((it) => (it.startsWith(kind) ? it.slice(kind.length) : []));
  if (ipVersion(host)) {
    const addresses = named('IP Address:').map(canonical);
    return addresses.includes(canonical(host)) ? undefined : `IP: ${host} is not in the cert's list: ${addresses.join(', ')}`;
  }
  const hosts = named('DNS:');
  // The common name counts only where there is no other.
  const patterns = hosts.length > 0 ? hosts : [subject?.CN ?? []].flat();
  if (patterns.some((pattern) => matchesHost(host, pattern))) return undefined;
  if (patterns.length === 0) return 'Cert does not contain a DNS name';
  return `Host: ${host}. is not ${hosts.length > 0 ? `in the cert's altnames: ${subjectaltname}` : `cert's CN: ${subject.CN}`}`;
}

/** @type {(hostname: string, cert: any) => Error | undefined} */
function checkServerIdentity(hostname, cert) {
  const host = `${hostname}`.replace(/\.$/, '');
  const reason = mismatch(host, cert);
  if (reason === undefined) return undefined;
  const error = coded(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', `Hostname/IP does not match certificate's altnames: ${reason}`);
  return Object.assign(error, { reason, host, cert });
}

module.exports = { checkServerIdentity, describe, describeChain, matchesHost };
