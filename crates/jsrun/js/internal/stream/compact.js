'use strict';
// Ways to keep an object small, for servers that hold thousands of idle streams. The engine makes
// room for 2, 8, 16 or 32 fields, and reads fastest when all objects of a class have the same ones.

/**
 * A base class whose fields take no room until they are assigned. It suits those that few objects
 * change, or only as they end.
 * @template {object} T
 * @param {T} defaults
 * @returns {new () => T}
 */
function withDefaults(defaults) {
  function Defaults() {}
  Object.assign(Defaults.prototype, defaults);
  return /** @type {any} */ (Defaults);
}

/**
 * Gives a class boolean properties that are bits of its `flags` field. They cost a call each.
 * @param {Function} Class
 * @param {Record<string, number>} bits
 */
function packFlags(Class, bits) {
  for (const [name, bit] of Object.entries(bits)) {
    Object.defineProperty(Class.prototype, name, {
      configurable: true,
      get() {
        return (this.flags & bit) !== 0;
      },
      set(value) {
        this.flags = value ? this.flags | bit : this.flags & ~bit;
      },
    });
  }
}

module.exports = { packFlags, withDefaults };
