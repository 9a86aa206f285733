'use strict';
// Where a request goes: the forms of argument, the agent, and the `Host` header.

const { coded, invalidArgType } = require('internal/errors');
const { defaults } = require('internal/http/agent');

/** @type {(value: any) => boolean} */
const isUrl = (value) => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

/**
 * Reads `(url, options, callback)`, of which any may be left out, into options of our own.
 * @type {(input: any, options: any, callback: any) => [options: any, callback: any]}
 */
function parseArguments(input, options, callback) {
  if (typeof input === 'string' || isUrl(input)) {
    const url = require('url');
    input = url.urlToHttpOptions(typeof input === 'string' ? new url.URL(input) : input);
  } else {
    [input, options, callback] = [undefined, input, options];
  }
  if (typeof options === 'function') [options, callback] = [undefined, options];
  return [{ __proto__: null, ...input, ...options }, callback];
}

/**
 * The agent, if any. `https` names its own default in `_defaultAgent`, as packages do.
 * @type {(options: any) => any}
 */
function agentOf({ agent, createConnection, _defaultAgent: usual = defaults.agent }) {
  if (agent === false) return new usual.constructor();
  if (agent == null) return typeof createConnection === 'function' ? undefined : usual;
  if (typeof agent.addRequest === 'function') return agent;
  throw invalidArgType('options.agent', 'one of Agent-like Object, undefined, or false', agent);
}

/** @type {(options: any, name: string) => string | undefined} */
function hostOption(options, name) {
  const host = options[name];
  if (host == null || typeof host === 'string') return host;
  throw invalidArgType(`options.${name}`, 'of type string or one of undefined or null', host);
}

/**
 * Settles the `host` and `port` of the options, and gives the protocol and the value of `Host`.
 * @type {(options: any, agent: any) => { protocol: string, authority: string }}
 */
function locate(options, agent) {
  const usual = options._defaultAgent ?? defaults.agent;
  const protocol = options.protocol || usual.protocol;
  const expected = agent?.protocol || usual.protocol;
  if (protocol !== expected) {
    throw coded(TypeError, 'ERR_INVALID_PROTOCOL', `Protocol "${protocol}" not supported. Expected "${expected}"`);
  }
  const defaultPort = options.defaultPort || agent?.defaultPort;
  const port = (options.port ||= defaultPort || 80);
  const host = (options.host = hostOption(options, 'hostname') || hostOption(options, 'host') || 'localhost');
  const isIpv6 = host.indexOf(':') !== host.lastIndexOf(':') && !host.startsWith('[');
  return { protocol, authority: `${isIpv6 ? `[${host}]` : host}${Number(port) === defaultPort ? '' : `:${port}`}` };
}

module.exports = { agentOf, locate, parseArguments };
