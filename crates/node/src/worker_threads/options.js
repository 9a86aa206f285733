'use strict';
// The arguments of `new Worker`.

const path = require('path');
const process = require('process');
const { coded, invalidArgType, invalidArgValue } = require('internal/errors');
const { checkList, checkType } = require('internal/validate');

const SHARE_ENV = Symbol.for('nodejs.worker_threads.SHARE_ENV');
/** What Node reports. Only a limit on the old generation that is given is in force. */
const LIMITS = { maxYoungGenerationSizeMb: 96, maxOldGenerationSizeMb: 4096, codeRangeSizeMb: 0, stackSizeMb: 4 };

/** @type {(filename: any, isCode: unknown) => { kind: 'file' | 'code' | 'module', source: string }} */
function programOf(filename, isCode) {
  const isText = typeof filename === 'string';
  if (isCode && !isText) throw invalidArgValue('options.eval', isCode, "must be false when 'filename' is not a string");
  if (isCode) return { kind: 'code', source: filename };
  if (isText && /^\.{0,2}\//.test(filename)) return { kind: 'file', source: path.resolve(filename) };
  if (isText) {
    const scheme = /^(file:\/\/|data:)/.exec(filename)?.[0];
    const message = "The worker script or module filename must be an absolute path or a relative path starting with './' " +
      `or '../'. ${scheme ? `Wrap ${scheme} URLs with \`new URL\`. ` : ''}Received "${filename}"`;
    throw coded(TypeError, 'ERR_WORKER_PATH', message);
  }
  if (!filename?.href || !filename.protocol) {
    throw invalidArgType('filename', 'of type string or an instance of URL', filename);
  }
  if (filename.protocol === 'data:') return { kind: 'module', source: `import ${JSON.stringify(filename.href)}` };
  return { kind: 'file', source: require('url').fileURLToPath(filename) };
}

/** @type {(env: unknown) => object | undefined} */
function variablesOf(env) {
  if (env === SHARE_ENV) return undefined;
  if (env == null || typeof env === 'object') return env ?? process.env;
  throw invalidArgType('options.env', 'of type object or one of undefined, null, or worker_threads.SHARE_ENV', env);
}

/** @type {(given: any) => Record<string, number>} */
function limitsOf(given) {
  const limits = Object.entries(LIMITS).map(([key, usual]) => [key, typeof given?.[key] === 'number' ? given[key] : usual]);
  return Object.fromEntries(limits);
}

/** @type {(filename: unknown, options: any, stdin?: object) => import('internal/worker_threads/native').Settings} */
function settingsOf(filename, options, stdin) {
  const { argv, execArgv, name, resourceLimits, transferList, workerData } = options;
  if (execArgv) checkList(execArgv, 'options.execArgv');
  if (argv) checkList(argv, 'options.argv');
  const { kind, source } = programOf(filename, options.eval);
  const env = variablesOf(options.env);
  if (name) checkType(name, 'options.name', 'string');
  const megabytes = resourceLimits?.maxOldGenerationSizeMb;
  const { data: environmentData } = require('internal/worker_threads/data');
  return {
    kind,
    source,
    env,
    name: name?.trim() || 'WorkerThread',
    argv: [process.execPath, kind === 'file' ? source : '[worker eval]', ...(argv || []).map(String)],
    execArgv: execArgv || undefined,
    closesFiles: options.trackUnmanagedFds ?? true,
    heapLimit: megabytes > 0 ? megabytes * 2 ** 20 : undefined,
    given: { workerData, environmentData, stdin, resourceLimits: limitsOf(resourceLimits) },
    transferList: [...(transferList ?? []), ...(stdin ? [stdin] : [])],
  };
}

module.exports = { settingsOf };
