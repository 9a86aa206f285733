'use strict';
// The global `navigator`, from which code that also runs in browsers learns where it is.

const os = require('os');
const process = require('process');
const { INTERNAL, defineInterface, illegalConstructor } = require('internal/web');

class Navigator {
  /** @type {readonly string[] | undefined} */
  #languages;

  /** @param {unknown} [key] */
  constructor(key = undefined) {
    if (key !== INTERNAL) throw illegalConstructor();
  }

  get hardwareConcurrency() {
    return os.availableParallelism();
  }

  get language() {
    return this.languages[0];
  }

  get languages() {
    return (this.#languages ??= Object.freeze([new Intl.Collator().resolvedOptions().locale]));
  }

  get userAgent() {
    return `Node.js/${parseInt(process.versions.node, 10)}`;
  }

  get platform() {
    return process.platform === 'darwin' ? 'MacIntel' : `${os.type()} ${os.machine()}`;
  }
}

defineInterface(Navigator);
Reflect.deleteProperty(Navigator.prototype, Symbol.toStringTag);

module.exports = { Navigator, navigator: new Navigator(INTERNAL) };
