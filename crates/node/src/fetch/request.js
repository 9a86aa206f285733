'use strict';

const { AbortSignal } = require('internal/event_target/native');
const { bodyFrom, defineBody } = require('internal/fetch/body');
const { fieldsFrom } = require('internal/fetch/headers');
const { TOKEN, demand, optionsOf, parseUrl, slotOf } = require('internal/fetch/idl');
const { defineInspection, defineInterface, pick } = require('internal/web');

/** The settings that have a fixed set of values. */
const CHOICES = Object.entries({
  referrerPolicy: [
    '', 'no-referrer', 'no-referrer-when-downgrade', 'same-origin', 'origin', 'strict-origin',
    'origin-when-cross-origin', 'strict-origin-when-cross-origin', 'unsafe-url',
  ],
  mode: ['navigate', 'same-origin', 'no-cors', 'cors'],
  credentials: ['omit', 'same-origin', 'include'],
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  redirect: ['follow', 'manual', 'error'],
  duplex: ['half'],
  priority: ['high', 'low', 'auto'],
});

const DEFAULTS = {
  method: 'GET',
  destination: '',
  referrer: 'about:client',
  referrerPolicy: '',
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  integrity: '',
  keepalive: false,
  isReloadNavigation: false,
  isHistoryNavigation: false,
  duplex: 'half',
};

/**
 * What a Request holds.
 * @typedef {object} Plan
 * @property {URL} url
 * @property {typeof DEFAULTS} settings
 * @property {InstanceType<typeof import('internal/fetch/headers').Fields>} fields
 * @property {InstanceType<typeof import('internal/fetch/body').Body> | null} body
 * @property {unknown} dispatcher A request may carry one, but cannot be sent through it.
 * @property {AbortSignal | null} leader The signal that it was given.
 * @property {AbortSignal} [signal] Its own, which follows that one, once a script has asked for it.
 */

/** @type {import('internal/web').Slot<Plan>} */
const plans = slotOf('Request');

/** @param {unknown} given */
function methodOf(given) {
  const method = `${given}`;
  if (/^(DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i.test(method)) return method.toUpperCase();
  if (!TOKEN.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(CONNECT|TRACE|TRACK)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return method;
}

/** @param {string} referrer */
function referrerOf(referrer) {
  try {
    return referrer && parseUrl(referrer).href;
  } catch (cause) {
    throw new TypeError(`Referrer "${referrer}" is not a valid URL.`, { cause });
  }
}

/** @type {(inherited: typeof DEFAULTS, init: any) => typeof DEFAULTS} */
function settingsOf(inherited, init) {
  const settings = { ...inherited };
  for (const [name, choices] of CHOICES) {
    const choice = init[name];
    if (choice === undefined) continue;
    if (!choices.includes(`${choice}`)) {
      throw new TypeError(`RequestInit.${name}: ${choice} is not an accepted type. Expected one of ${choices.join(', ')}.`);
    }
    Reflect.set(settings, name, `${choice}`);
  }
  const { integrity, keepalive, method, referrer } = init;
  if (method !== undefined) settings.method = methodOf(method);
  if (referrer !== undefined) settings.referrer = referrerOf(`${referrer}`);
  if (integrity !== undefined) settings.integrity = `${integrity}`;
  if (keepalive !== undefined) settings.keepalive = Boolean(keepalive);
  const { cache, mode } = settings;
  if (init.window != null) throw new TypeError("'window' option 'client' must be null");
  if (mode === 'navigate') throw new TypeError('Request constructor: invalid request mode navigate.');
  if (mode === 'no-cors' && !/^(GET|HEAD|POST)$/.test(settings.method)) {
    throw new TypeError(`'${settings.method} is unsupported in no-cors mode.`);
  }
  if (cache === 'only-if-cached' && mode !== 'same-origin') {
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  }
  return settings;
}

/** @type {(signal: any) => AbortSignal | null} */
function leaderOf(signal) {
  if (signal === null || signal instanceof AbortSignal) return signal;
  throw new TypeError(`RequestInit: Expected signal ("${require('util').inspect(signal)}") to be an instance of AbortSignal.`);
}

/** @type {(input: unknown, options: unknown) => Plan} */
function planOf(input, options) {
  const init = optionsOf(options, 'Request constructor');
  const base = plans.find(input);
  const url = base?.url ?? parseUrl(input);
  if (url.username || url.password) {
    throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
  }
  const settings = settingsOf(base?.settings ?? DEFAULTS, init);
  const { body: content, dispatcher = base?.dispatcher, headers, signal = base?.leader ?? null } = init;
  const leader = leaderOf(signal);
  const fields = base && headers === undefined ? base.fields.copy() : fieldsFrom(headers);
  if ((content ?? base?.body) != null && /^(GET|HEAD)$/.test(settings.method)) {
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  }
  if (content == null) {
    if (base?.body?.isUsable === false) {
      throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
    }
    return { url, settings, fields, leader, dispatcher, body: base?.body?.handOver() ?? null };
  }
  const body = bodyFrom(content);
  if (!body.parts && settings.keepalive) throw new TypeError('keepalive');
  if (!body.parts && init.duplex === undefined) throw new TypeError('RequestInit: duplex option is required when sending a body.');
  fields.setDefault('content-type', body.type);
  return { url, settings, fields, leader, dispatcher, body };
}

class Request {
  /** @param {unknown} input */
  constructor(input, init = undefined) {
    demand('Request constructor', arguments, 1);
    plans.set(this, planOf(input, init));
  }

  get url() {
    return plans.of(this).url.href;
  }

  get headers() {
    return plans.of(this).fields.headers;
  }

  get signal() {
    const plan = plans.of(this);
    return (plan.signal ??= AbortSignal.any(plan.leader ? [plan.leader] : []));
  }

  clone() {
    const { body, fields, ...rest } = plans.of(this);
    if (body?.isUsable === false) throw new TypeError('unusable');
    const plan = { ...rest, signal: undefined, fields: fields.copy(), body: body?.clone() ?? null };
    return plans.set(Object.create(Request.prototype), plan);
  }
}

for (const name of Object.keys(DEFAULTS)) {
  Object.defineProperty(Request.prototype, name, {
    get() {
      return Reflect.get(plans.of(this).settings, name);
    },
    configurable: true,
  });
}
defineBody(Request, plans);
defineInterface(Request);
defineInspection(Request, pick(['method', 'url', 'headers', ...Object.keys(DEFAULTS).slice(1, -1), 'signal']));

module.exports = { Request, planOf };
