'use strict';

// Stand-ins for the modules that jsrun lacks. Many packages load one and never use it, so each has
// Node's names, and the facts that hold in any program. Its functions and classes throw when called.

const { unsupported } = require('internal/errors');

/** The functions and classes of each module. One in a dotted name belongs to a nested object. */
const REFUSED = /** @type {Record<string, string>} */ ({
  _http_common: '_checkInvalidHeaderChar _checkIsHttpToken freeParser prepareError',
  cluster: 'Worker disconnect fork setupMaster setupPrimary',
  dgram: 'Socket createSocket',
  domain: 'Domain create createDomain',
  http2: `Http2ServerRequest Http2ServerResponse connect createSecureServer createServer
    getDefaultSettings getPackedSettings getUnpackedSettings performServerHandshake`,
  inspector: 'Session close open waitForDebugger',
  'inspector/promises': 'Session close open waitForDebugger',
  repl: 'REPLServer Recoverable isValidSyntax start writer',
  sea: 'getAsset getAssetAsBlob getAssetKeys getRawAsset',
  sqlite: 'DatabaseSync Session StatementSync backup',
  'test/reporters': 'dot junit lcov spec tap',
  trace_events: 'createTracing getEnabledCategories',
  v8: `Deserializer GCProfiler Serializer cachedDataVersionTag
    getCppHeapStatistics getHeapCodeStatistics getHeapSnapshot getHeapSpaceStatistics
    getHeapStatistics isStringOneByteRepresentation promiseHooks.createHook promiseHooks.onAfter
    promiseHooks.onBefore promiseHooks.onInit promiseHooks.onSettled queryObjects
    setFlagsFromString setHeapProfileNearHeapLimit setHeapSnapshotNearHeapLimit startCpuProfile
    startHeapProfile startupSnapshot.addDeserializeCallback startupSnapshot.addSerializeCallback
    startupSnapshot.setDeserializeMainFunction stopCoverage takeCoverage writeHeapSnapshot`,
  wasi: 'WASI',
});

/** HTTP/2's error codes, in the order of their numbers (RFC 9113). */
const HTTP2_ERRORS = `NO_ERROR PROTOCOL_ERROR INTERNAL_ERROR FLOW_CONTROL_ERROR SETTINGS_TIMEOUT
  STREAM_CLOSED FRAME_SIZE_ERROR REFUSED_STREAM CANCEL COMPRESSION_ERROR CONNECT_ERROR
  ENHANCE_YOUR_CALM INADEQUATE_SECURITY HTTP_1_1_REQUIRED`;

/** @type {(text: string) => string[]} */
const words = (text) => text.split(/\s+/);

/** What else each module holds. */
const FACTS = /** @type {Record<string, () => object>} */ ({
  _http_common: () => ({ ...require('internal/http/parser') }),
  cluster: () =>
    Object.assign(new (require('events'))(), {
      isWorker: false,
      isMaster: true,
      isPrimary: true,
      workers: {},
      settings: {},
      SCHED_NONE: 1,
      SCHED_RR: 2,
      schedulingPolicy: 2,
    }),
  domain: () => ({ active: null }),
  http2: () => ({
    sensitiveHeaders: Symbol('sensitiveHeaders'),
    constants: Object.fromEntries([
      ...words(HTTP2_ERRORS).map((name, code) => [`NGHTTP2_${name}`, code]),
      ...words('authority method path protocol scheme status').map((name) => [
        `HTTP2_HEADER_${name.toUpperCase()}`,
        `:${name}`,
      ]),
    ]),
  }),
  inspector: () => ({ url: () => undefined }),
  'inspector/promises': () => ({ url: () => undefined }),
  repl: () => ({ REPL_MODE_SLOPPY: Symbol('repl-sloppy'), REPL_MODE_STRICT: Symbol('repl-strict') }),
  sea: () => ({ isSea: () => false }),
  sqlite: () => ({ constants: {} }),
  v8: () => ({ ...require('internal/v8/serializers'), startupSnapshot: { isBuildingSnapshot: () => false } }),
});

/** @param {string} id */
exports.standIn = (id) => {
  // Node's other undocumented modules are pieces of these two.
  const whole = /^_(http|tls)_/.exec(id)?.[1];
  if (whole && !Object.hasOwn(REFUSED, id)) return require(whole);
  if (!Object.hasOwn(REFUSED, id)) throw unsupported(`the module node:${id}`);
  const module = /** @type {Record<string, any>} */ (FACTS[id]?.() ?? {});
  for (const path of words(REFUSED[id])) {
    const [name, within] = path.split('.').reverse();
    // Not an arrow function, so that a class can extend it.
    const refuse = function () {
      throw unsupported(`${id}.${path}`);
    };
    const owner = within ? (module[within] ??= {}) : module;
    owner[name] = Object.defineProperty(refuse, 'name', { value: name });
  }
  return module;
};
