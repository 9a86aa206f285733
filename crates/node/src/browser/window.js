'use strict';
// The events of `window`, and its `on…` properties.

const { dictionary, misuse } = require('internal/browser/checks');
const { ErrorEvent, PromiseRejectionEvent } = require('internal/browser/events');
const { fire, post } = require('internal/browser/native');
const { DOMException } = require('internal/event_target/dom_exception');
const { EventTarget } = require('internal/event_target/native');

const window = globalThis;
const { addEventListener, removeEventListener } = EventTarget.prototype;

/** An `on…` property. It keeps its place among the listeners when one function replaces another. */
class Handler {
  /** @type {Function | null} */
  value = null;

  /**
   * @param {unknown} target
   * @param {string} type
   */
  constructor(target, type) {
    this.target = target;
    this.type = type;
  }

  /** @param {unknown} given */
  set(given) {
    this.value = typeof given === 'function' ? given : null;
    (this.value ? addEventListener : removeEventListener).call(this.target, this.type, this);
  }

  /** @param {any} event */
  handleEvent(event) {
    const isError = this.type === 'error' && event instanceof ErrorEvent;
    const { message, filename, lineno, colno, error } = /** @type {any} */ (isError ? event : {});
    const result = this.value?.apply(this.target, isError ? [message, filename, lineno, colno, error] : [event]);
    // `onerror` alone cancels by returning true.
    if (result === isError) event.preventDefault();
  }
}

/** @type {Map<string, Handler>} */
const handlers = new Map();

const handlerOf = (/** @type {string} */ type) => handlers.get(type)?.value ?? null;

/** @type {(type: string, given: unknown) => void} */
function setHandler(type, given) {
  const handler = handlers.get(type) ?? new Handler(window, type);
  handlers.set(type, handler);
  handler.set(given);
}

/** @param {unknown} thrown */
function describe(thrown) {
  try {
    return String(thrown);
  } catch {
    return 'exception';
  }
}

/** @type {(error: unknown, filename?: string, lineno?: number, colno?: number) => boolean} */
function tellOfError(error, filename, lineno, colno) {
  const message = `Uncaught ${describe(error)}`;
  return !fire(window, new ErrorEvent('error', { cancelable: true, message, filename, lineno, colno, error }));
}

/** @type {(type: string, promise: unknown, reason: unknown) => boolean} */
const tellOfRejection = (type, promise, reason) =>
  !fire(window, new PromiseRejectionEvent(type, { cancelable: type === 'unhandledrejection', promise, reason }));

/**
 * The page's origin is opaque, as that of a file is, so a message for a named origin is dropped.
 * @param {unknown} message
 * @param {any} [options] Or the origin, and then the list to transfer.
 */
function postMessage(message, options = {}, list = undefined) {
  const api = "'postMessage' on 'Window'";
  if (arguments.length === 0) throw misuse(api, '1 argument required, but only 0 present.');
  const { MessageEvent, MessagePort, structuredClone } = require('internal/messaging/native');
  const settings = typeof options === 'object' ? dictionary(api, options) : { targetOrigin: `${options}`, transfer: list };
  const { targetOrigin = '/', transfer = [] } = settings;
  const isOurs = targetOrigin === '*' || targetOrigin === '/';
  if (!isOurs && !require('internal/url/whatwg').URL.canParse(targetOrigin))
    throw new DOMException(`Failed to execute ${api}: Invalid target origin '${targetOrigin}'.`, 'SyntaxError');
  const moved = [...transfer];
  const copy = structuredClone({ data: message, ports: moved.filter((it) => it instanceof MessagePort) }, { transfer: moved });
  if (!isOurs) return;
  post('postMessage', 'user-visible', 0, () => {
    const event = new MessageEvent('message', { ...copy, origin: 'null' });
    fire(window, Object.defineProperty(event, 'source', { value: window }));
  }, handlerOf('message') ?? undefined);
}

module.exports = { Handler, handlerOf, postMessage, setHandler, tellOfError, tellOfRejection };
