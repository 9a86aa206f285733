'use strict';
// `util.MIMEType` and `util.MIMEParams`.

const { coded } = require('internal/errors');
const { TOKEN } = require('internal/fetch/idl');
const { parseMediaType, spellParameter } = require('internal/fetch/media_type');

/** @type {(part: string, text: unknown) => Error} */
const invalid = (part, text) =>
  coded(TypeError, 'ERR_INVALID_MIME_SYNTAX', `The MIME syntax for a ${part} in "${text}" is invalid`);

/** @type {(part: string, given: unknown, form?: RegExp) => string} */
function checked(part, given, form = TOKEN) {
  const text = `${given}`;
  if (!form.test(text)) throw invalid(part, text);
  return text;
}

const VALUE = /^[\t -~\x80-\xff]*$/;

class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {string} name */
  get(name) {
    return this.#values.get(name) ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.#values.has(name);
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    this.#values.set(checked('parameter name', name), checked('parameter value', value, VALUE));
  }

  /** @param {string} name */
  delete(name) {
    this.#values.delete(name);
  }

  entries() {
    return this.#values.entries();
  }

  keys() {
    return this.#values.keys();
  }

  values() {
    return this.#values.values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    return Array.from(this, spellParameter).join(';');
  }

  toJSON() {
    return `${this}`;
  }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {unknown} text */
  constructor(text) {
    const parsed = parseMediaType(`${text}`);
    if (!parsed) throw invalid('type', text);
    [this.#type, this.#subtype] = parsed.essence.split('/');
    for (const [name, value] of parsed.parameters) if (VALUE.test(value)) this.#params.set(name, value);
  }

  get type() {
    return this.#type;
  }

  set type(text) {
    this.#type = checked('type', text).toLowerCase();
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(text) {
    this.#subtype = checked('subtype', text).toLowerCase();
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    return this.#params;
  }

  toString() {
    return [this.essence, ...Array.from(this.#params, spellParameter)].join(';');
  }

  toJSON() {
    return `${this}`;
  }
}

module.exports = { MIMEParams, MIMEType };
