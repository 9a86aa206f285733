'use strict';
// The global object of a context is a proxy. It shows the script's object, the sandbox, in front of its
// own target, which has the language's built-ins. What is assigned or defined goes to the sandbox.
//
// A proxy may call a property permanent only if its target has it so. Those are copied there when seen.

const { defineProperty, deleteProperty, get, getOwnPropertyDescriptor: describe, ownKeys, set } = Reflect;

/**
 * @param {any} sandbox
 * @param {object} global The proxy.
 * @returns {ProxyHandler<any>}
 */
exports.traps = (sandbox, global) => {
  /** @type {(value: unknown) => unknown} */
  const fromInside = (value) => (value === sandbox ? global : value);

  /** @type {(own: object, key: PropertyKey) => PropertyDescriptor | undefined} */
  function getOwnPropertyDescriptor(own, key) {
    const given = describe(sandbox, key);
    if (!given) return describe(own, key);
    if ('value' in given) given.value = fromInside(given.value);
    if (describe(own, key)?.configurable === false) {
      defineProperty(own, key, { ...given, configurable: false });
      return describe(own, key);
    }
    if (!given.configurable) defineProperty(own, key, given);
    return given;
  }

  return {
    getOwnPropertyDescriptor,
    has: (own, key) => key in sandbox || key in own,
    get: (own, key, receiver) => (key in sandbox ? fromInside(sandbox[key]) : get(own, key, receiver)),
    ownKeys: (own) => [...new Set([...ownKeys(sandbox), ...ownKeys(own)])],
    preventExtensions: () => false,

    set(own, key, value, receiver) {
      if (receiver !== global) return set(key in sandbox ? sandbox : own, key, value, receiver);
      return describe(own, key)?.writable !== false && set(sandbox, key, value);
    },

    defineProperty(own, key, wanted) {
      // `var` and `function` are permanent, but reach the sandbox as plain assignments.
      if (wanted.configurable === false && wanted.writable && wanted.enumerable && defineProperty(own, key, wanted)) {
        return wanted.value === undefined || set(sandbox, key, wanted.value);
      }
      const hidden = describe(sandbox, key) ? undefined : describe(own, key);
      if (hidden && !defineProperty(own, key, wanted)) return false;
      const isDefined = defineProperty(sandbox, key, (hidden && describe(own, key)) ?? wanted);
      getOwnPropertyDescriptor(own, key);
      return isDefined;
    },

    deleteProperty: (own, key) =>
      describe(own, key)?.configurable !== false && deleteProperty(sandbox, key) && deleteProperty(own, key),
  };
};
