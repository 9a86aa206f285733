'use strict';
// `util.debuglog`: logging that the variable NODE_DEBUG turns on, section by section.

const process = require('process');
const { wantsColour } = require('internal/console/binding');
const { formatWithOptions } = require('internal/inspect/native');

const patterns = (process.env.NODE_DEBUG ?? '')
  .split(',')
  .filter(Boolean)
  .map((pattern) => {
    const literals = pattern.split('*').map((literal) => literal.replace(/\W/g, '\\$&'));
    return new RegExp(`^${literals.join('.*')}$`, 'i');
  });

/**
 * @param {string} section
 * @param {(log: Function) => void} [onFirstUse] Is given the function that does the logging.
 */
function debuglog(section, onFirstUse) {
  const enabled = patterns.some((pattern) => pattern.test(section));
  const log = (/** @type {unknown[]} */ ...args) => {
    if (!enabled) return;
    const style = { colors: wantsColour('stderr') };
    const pid = formatWithOptions(style, process.pid);
    process.stderr.write(`${section.toUpperCase()} ${pid}: ${formatWithOptions(style, ...args)}\n`);
  };
  const logger = (/** @type {unknown[]} */ ...args) => {
    const announce = onFirstUse;
    onFirstUse = undefined;
    if (typeof announce === 'function') announce(Object.assign(log, { enabled }));
    log(...args);
  };
  return Object.assign(logger, { enabled });
}

module.exports = { debuglog };
