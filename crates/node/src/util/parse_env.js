'use strict';
// `util.parseEnv`: the contents of a .env file.

const { checkType } = require('internal/validate');

/** A name, then a value in one of three kinds of quotes, which may span lines, or a bare one. */
const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([^\s#=][^\n=]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^\n#]*))/gm;

/** @param {string} content */
function parseEnv(content) {
  checkType(content, 'content', 'string');
  const assignments = [...content.replaceAll('\r', '').matchAll(ASSIGNMENT)];
  const variables = new Map(
    assignments.map(([, name, double, single, backtick, bare]) => [
      name.trim(),
      double?.replaceAll('\\n', '\n') ?? single ?? backtick ?? bare.trim(),
    ]),
  );
  const sorted = [...variables.keys()].sort().map((name) => [name, variables.get(name)]);
  return Object.setPrototypeOf(Object.fromEntries(sorted), null);
}

module.exports = { parseEnv };
