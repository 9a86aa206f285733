'use strict';
// Values of `Content-Type`.

const { TOKEN } = require('internal/fetch/idl');

const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\.?)*)"?[^;]*|([^;]*)))?/gs;

/** @typedef {{ essence: string, parameters: Map<string, string> }} MediaType */

/** @type {(text: string | null) => MediaType | undefined} */
function parseMediaType(text) {
  const essence = text?.split(';', 1)[0].trim().toLowerCase() ?? '';
  const halves = essence.split('/');
  if (!text || halves.length !== 2 || !halves.every((half) => TOKEN.test(half))) return undefined;
  const parameters = new Map();
  for (const [, spelt, quoted, bare] of text.matchAll(PARAMETER)) {
    const name = spelt.toLowerCase();
    const value = quoted?.replace(/\\(.)/gs, '$1') ?? (bare?.trimEnd() || undefined);
    if (value !== undefined && TOKEN.test(name) && !parameters.has(name)) parameters.set(name, value);
  }
  return { essence, parameters };
}

/**
 * The standard spelling of a type, if it is one.
 * @param {string | null} text
 */
function normalMediaType(text) {
  const type = parseMediaType(text);
  return type && [type.essence, ...Array.from(type.parameters, spellParameter)].join(';');
}

/** @param {[string, string]} parameter */
function spellParameter([name, value]) {
  return TOKEN.test(value) ? `${name}=${value}` : `${name}="${value.replace(/["\\]/g, '\\$&')}"`;
}

module.exports = { normalMediaType, parseMediaType, spellParameter };
