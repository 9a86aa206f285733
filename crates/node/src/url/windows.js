'use strict';
// Between `file:` URLs and the paths of Windows, for the option `windows`.

const { win32 } = require('path');
const { URL } = require('url');
const { coded, invalidArgValue } = require('internal/errors');
const native = require('internal/url/native');
const { checkType } = require('internal/validate');

/** @param {string} path */
function toUrl(path) {
  checkType(path, 'path', 'string');
  const plain = path.replace(/^\\\\\?\\UNC\\/, '\\\\').replace(/^\\\\\?\\/, '');
  const [, host, rest] = /^\\\\([^\\]+)(\\.*)/s.exec(plain) ?? [];
  if (!host && plain.startsWith('\\\\')) throw invalidArgValue('path', path, 'must name a server and a share');
  const whole = rest ?? win32.resolve(plain) + (/[\\/]$/.test(plain) ? '/' : '');
  const url = new URL(native.pathToHref(`/${whole.replaceAll('\\', '/')}`));
  if (host) url.hostname = host;
  return url;
}

/** @param {any} given */
function toPath(given) {
  const href = typeof given === 'string' ? given : given?.href;
  const url = URL.parse(href);
  // The other conversion says what is wrong with it.
  if (url?.protocol !== 'file:') return native.fileURLToPath(given);
  /** @param {string} rule */
  const fault = (rule) => coded(TypeError, 'ERR_INVALID_FILE_URL_PATH', `File URL path must ${rule}`);
  if (/%2f|%5c/i.test(url.pathname)) throw fault('not include encoded \\ or / characters');
  const path = decodeURIComponent(url.pathname).replaceAll('/', '\\');
  if (url.hostname) return `\\\\${native.domainToUnicode(url.hostname)}${path}`;
  if (!/^\\[a-z]:/i.test(path)) throw fault('be absolute');
  return path.slice(1);
}

module.exports = { toPath, toUrl };
