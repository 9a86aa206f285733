'use strict';
// The checks of arguments that this folder's interfaces share.

const PRIORITIES = ['user-blocking', 'user-visible', 'background'];

/** @type {(api: string, problem: string) => TypeError} */
const misuse = (api, problem) => new TypeError(`Failed to execute ${api}: ${problem}`);

/** @type {(api: string, callback: unknown) => void} */
function checkCallback(api, callback) {
  if (typeof callback !== 'function') throw misuse(api, "parameter 1 is not of type 'Function'.");
}

/** @type {(api: string, options: unknown) => Record<string, any>} */
function dictionary(api, options) {
  if (options != null && Object(options) !== options) throw misuse(api, 'The provided value is not a dictionary.');
  return options ?? {};
}

/** @type {(api: string, given: unknown) => string} */
function priorityOf(api, given) {
  const name = `${given}`;
  if (PRIORITIES.includes(name)) return name;
  throw misuse(api, `The provided value '${name}' is not a valid enum value of type TaskPriority.`);
}

module.exports = { checkCallback, dictionary, misuse, priorityOf };
