'use strict';
// Putting a mock in the place of a property, and taking it out again.

/**
 * Defines an own property, and gives a function that undoes this.
 * @param {object} object
 * @param {PropertyKey} key
 * @param {PropertyDescriptor} descriptor
 */
function shadow(object, key, descriptor) {
  const own = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, descriptor);
  return () => void (own ? Object.defineProperty(object, key, own) : Reflect.deleteProperty(object, key));
}

module.exports = { shadow };
