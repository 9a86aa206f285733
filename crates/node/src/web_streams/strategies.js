'use strict';

const { coded } = require('internal/errors');
const { defineInspection, defineInterface, pick, privateSlot } = require('internal/web');
const { dictionary } = require('internal/web_streams/checks');

/** @type {(name: string, size: (chunk: any) => number) => Function} */
function strategyClass(name, size) {
  const marks = privateSlot(name);
  const Strategy = class {
    /** @param {unknown} init */
    constructor(init) {
      const { highWaterMark } = dictionary(init, 'init');
      if (highWaterMark === undefined) throw coded(TypeError, 'ERR_MISSING_OPTION', 'init.highWaterMark is required');
      marks.set(this, +highWaterMark);
    }

    get highWaterMark() {
      return marks.of(this);
    }

    get size() {
      marks.of(this);
      return size;
    }
  };
  Object.defineProperty(size, 'name', { value: 'size' });
  Object.defineProperty(Strategy, 'name', { value: name });
  defineInterface(Strategy);
  defineInspection(Strategy, pick(['highWaterMark']));
  return Strategy;
}

module.exports = {
  ByteLengthQueuingStrategy: strategyClass('ByteLengthQueuingStrategy', (chunk) => chunk.byteLength),
  CountQueuingStrategy: strategyClass('CountQueuingStrategy', () => 1),
};
