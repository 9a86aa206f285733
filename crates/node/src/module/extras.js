'use strict';
// The members of `Module` that tools use, and loading does not.

const fs = require('fs');
const Module = /** @type {any} */ (require('module'));
const path = require('path');
const process = require('process');
const { fileURLToPath } = require('url');
const { coded } = require('internal/errors');

const compileCacheStatus = Object.freeze({ FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });

/** @param {string} request */
const isRelative = (request) => /^\.\.?(\/|$)/.test(request);

/** @type {(request: string, folders?: string[]) => string | false} */
function _findPath(request, folders = []) {
  try {
    return Module._resolveFilename(request, { paths: folders }, false, isRelative(request) ? { paths: folders } : {});
  } catch (error) {
    if (/** @type {any} */ (error).code === 'MODULE_NOT_FOUND') return false;
    throw error;
  }
}

/** @type {(specifier: string | URL, base?: string | URL) => string | undefined} */
function findPackageJSON(specifier, base = specifier) {
  const [wanted, from] = [specifier, base].map((it) => (`${it}`.startsWith('file:') ? fileURLToPath(it) : `${it}`));
  const name = isRelative(wanted) ? undefined : /^(@[^/]+\/)?[^/]+/.exec(wanted)?.[0];
  const start = name ? path.dirname(from) : path.resolve(path.dirname(from), wanted);
  /** @type {string[]} */
  const shelves = Module._nodeModulePaths(start);
  const places = shelves.map((shelf) => path.join(shelf, name ?? '..', 'package.json'));
  const found = places.find((place) => fs.existsSync(place));
  if (found || !name) return found;
  throw coded(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find package '${name}' imported from ${from}`);
}

module.exports = {
  _findPath,
  findPackageJSON,
  globalPaths: process.env.NODE_PATH?.split(path.delimiter).filter(Boolean) ?? [],
  /** @type {(request: string, parent?: { paths?: string[], filename?: string }) => string[] | null} */
  _resolveLookupPaths: (request, parent) =>
    isRelative(request) ? [path.dirname(parent?.filename ?? '.')] : parent?.paths ?? null,
  /** @param {string[]} [requests] */
  _preloadModules(requests = []) {
    const load = Module.createRequire(`${process.cwd()}/`);
    for (const request of requests) load(request);
  },
  /** @param {string} code */
  wrap: (code) => `(function (exports, require, module, __filename, __dirname) { ${code}\n});`,

  // The engine cannot save compiled code. Node too may answer that it has not.
  constants: Object.freeze({ compileCacheStatus }),
  enableCompileCache: () => ({ status: compileCacheStatus.DISABLED, message: 'jsrun keeps no compile cache' }),
  flushCompileCache() {},
  getCompileCacheDir() {},

  getSourceMapsSupport() {
    const enabled = process.sourceMapsEnabled;
    return { enabled, nodeModules: enabled, generatedCode: false };
  },
  /** @param {boolean} enabled */
  setSourceMapsSupport: (enabled) => process.setSourceMapsEnabled(enabled),
};
