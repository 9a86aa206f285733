'use strict';

const { bodyFrom, defineBody } = require('internal/fetch/body');
const { Fields, fieldsFrom } = require('internal/fetch/headers');
const { byteString, demand, optionsOf, parseUrl, slotOf } = require('internal/fetch/idl');
const { defineInspection, defineInterface, pick } = require('internal/web');

const BODILESS = [204, 205, 304];
const REDIRECTS = [301, 302, 303, 307, 308];

/**
 * What a Response holds.
 * @typedef {object} Answer
 * @property {number} status
 * @property {string} statusText
 * @property {InstanceType<typeof Fields>} fields
 * @property {InstanceType<typeof import('internal/fetch/body').Body> | null} body
 * @property {string} [type]
 * @property {string} [url]
 * @property {boolean} [redirected]
 */

/** @type {import('internal/web').Slot<Answer>} */
const answers = slotOf('Response');

/** @type {(answer: Answer) => Response} */
const responseOver = (answer) => answers.set(Object.create(Response.prototype), answer);

/** @type {(answer: Answer) => Response} */
function frozenResponse(answer) {
  answer.fields.isFrozen = true;
  return responseOver(answer);
}

/** @type {(body: Answer['body'], options: unknown) => Answer} */
function answerOf(body, options) {
  const { headers, status: code = 200, statusText: text = '' } = optionsOf(options, 'Response constructor');
  const status = code & 0xffff;
  const statusText = text === '' ? text : byteString(text);
  if (status < 200 || status > 599) throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  if (statusText && /[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError('Invalid statusText');
  if (body && BODILESS.includes(status)) throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  const fields = fieldsFrom(headers);
  fields.setDefault('content-type', body?.type);
  return { status, statusText, fields, body };
}

class Response {
  constructor(body = null, init = undefined) {
    answers.set(this, answerOf(body === null ? null : bodyFrom(body), init));
  }

  static error() {
    return frozenResponse({ type: 'error', status: 0, statusText: '', fields: new Fields(), body: null });
  }

  /** @param {unknown} data */
  static json(data, init = undefined) {
    demand('Response.json', arguments, 1);
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    return responseOver(answerOf(Object.assign(bodyFrom(text), { type: 'application/json' }), init));
  }

  /** @param {unknown} url */
  static redirect(url, status = 302) {
    demand('Response.redirect', arguments, 1);
    const location = parseUrl(url).href;
    if (!REDIRECTS.includes(status & 0xffff)) throw new RangeError(`Invalid status code ${status}`);
    return frozenResponse(answerOf(null, { status, headers: { location } }));
  }

  get type() {
    return answers.of(this).type ?? 'default';
  }

  get url() {
    return answers.of(this).url ?? '';
  }

  get redirected() {
    return answers.of(this).redirected ?? false;
  }

  get status() {
    return answers.of(this).status;
  }

  get ok() {
    const { status } = answers.of(this);
    return status >= 200 && status < 300;
  }

  get statusText() {
    return answers.of(this).statusText;
  }

  get headers() {
    return answers.of(this).fields.headers;
  }

  clone() {
    const { body, fields, ...rest } = answers.of(this);
    if (body?.isUsable === false) throw new TypeError('Response.clone: Body has already been consumed.');
    const copy = Object.assign(fields.copy(), { isFrozen: fields.isFrozen });
    return responseOver({ ...rest, fields: copy, body: body?.clone() ?? null });
  }
}
defineBody(Response, answers);
defineInterface(Response);
defineInspection(Response, pick(['status', 'statusText', 'headers', 'body', 'bodyUsed', 'ok', 'redirected', 'type', 'url']));

module.exports = { BODILESS, REDIRECTS, Response, frozenResponse };
