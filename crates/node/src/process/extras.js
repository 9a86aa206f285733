'use strict';
// The parts of `process` that are built of other modules, or seldom used.

const process = require('process');

/** @param {import('fs').PathLike} [path] */
function loadEnvFile(path) {
  const { parseEnv } = require('internal/util/parse_env');
  const text = require('fs').readFileSync(path ?? '.env', 'utf8');
  if (text.includes('\0')) {
    const message = `Cannot load ${path ?? '.env'}: it is UTF-16 or binary; save it as UTF-8`;
    throw require('internal/errors').coded(Error, 'ERR_JSRUN_UNREADABLE_SOURCE', message);
  }
  const variables = parseEnv(text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'));
  for (const name in variables) {
    if (!Object.hasOwn(process.env, name)) process.env[name] = variables[name];
  }
}

/** A set that cannot be changed, and knows a flag however it is spelled. */
class FlagSet extends Set {
  /** @param {unknown} flag */
  has(flag) {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-');
    return name.startsWith('-') ? super.has(name.split('=')[0]) : super.has(`-${name}`) || super.has(`--${name}`);
  }

  add() {
    return this;
  }

  delete() {
    return false;
  }

  clear() {}
}

/** @param {string} names */
function flagSet(names) {
  const flags = new FlagSet();
  for (const name of names.trim().split(/\s+/)) Set.prototype.add.call(flags, name);
  return Object.freeze(flags);
}

/** @type {(verb: 'ref' | 'unref') => (target: any) => void} */
const forwarding = (verb) => (target) => {
  const method = target?.[Symbol.for(`nodejs.${verb}`)] ?? target?.[verb];
  if (typeof method === 'function') method.call(target);
};

module.exports = {
  /** @param {unknown[]} values */
  _rawDebug: (...values) => void require('fs').writeSync(2, `${require('util').format(...values)}\n`),
  abort: () => void process.removeAllListeners('SIGABRT').kill(process.pid, 'SIGABRT'),
  // jsrun is not built with Node's options.
  config: Object.freeze({ target_defaults: Object.freeze({}), variables: Object.freeze({}) }),
  flagSet,
  loadEnvFile,
  openStdin: () => process.stdin.resume(),
  ref: forwarding('ref'),
  unref: forwarding('unref'),
};
