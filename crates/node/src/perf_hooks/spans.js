'use strict';
// How other built-ins time their work for observers, without loading any of `perf_hooks`.

/**
 * `begin` is there once observers can exist. If one wants this type of entry, it gives the function
 * that ends the span and publishes it.
 * @type {{ begin?: (entryType: string, name: string) => ((detail: object) => void) | undefined }}
 */
module.exports = {};
