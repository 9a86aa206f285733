'use strict';

const { AsyncResource } = require('async_hooks');
const EventEmitter = require('events');
const { checkType } = require('internal/validate');

/** An emitter whose listeners run in the async context in which it was made. */
module.exports = class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  /** @param {string | { name?: string, captureRejections?: boolean, triggerAsyncId?: number }} given */
  constructor(given = {}) {
    const options = typeof given === 'string' ? { name: given } : given;
    if (new.target === EventEmitterAsyncResource) checkType(options.name, 'options.name', 'string');
    super(options);
    this.#resource = new AsyncResource(options.name || new.target.name, options);
    Object.defineProperty(this.#resource, 'eventEmitter', { value: this });
  }

  /**
   * @param {string | symbol} type
   * @param {unknown[]} args
   */
  emit(type, ...args) {
    return this.#resource.runInAsyncScope(() => super.emit(type, ...args));
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
};
