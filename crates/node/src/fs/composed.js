'use strict';
// Operations made of others. Each is written once, as a generator that yields the result of every
// call it makes, and `inThreeForms` runs it on the synchronous or the promise functions.

const process = require('process');
const fs = require('fs');
const path = require('path');
const { checkType } = require('internal/validate');
const { cp } = require('internal/fs/copy');
const { opendir } = require('internal/fs/directory');
const { glob } = require('internal/fs/glob');

/** @typedef {{ (name: string, ...args: unknown[]): any, isSync?: boolean }} Call */
/** @typedef {Generator<unknown, any, any>} Steps */

/**
 * @param {Call} call
 * @param {unknown[]} args
 * @returns {Steps}
 */
function* mkdtempDisposable(call, ...args) {
  const made = yield call('mkdtemp', ...args);
  const absolute = path.resolve(made);
  const remove = () => call('rm', absolute, { recursive: true, force: true });
  return { path: made, remove, [call.isSync ? Symbol.dispose : Symbol.asyncDispose]: remove };
}

/**
 * Gives a promise's result to a callback, outside the promise so that a throw is uncaught.
 * @param {Promise<unknown>} promise
 * @param {Function} callback
 */
function report(promise, callback) {
  promise.then((value) => process.nextTick(callback, null, value), (error) => process.nextTick(callback, error));
}

/** @type {Call} */
const callSync = (name, ...args) => Reflect.get(fs, `${name}Sync`)(...args);
callSync.isSync = true;
/** @type {Call} */
const callPromise = (name, ...args) => Reflect.get(fs.promises, name)(...args);

/** @param {(call: Call, ...args: any[]) => Steps} operation */
function inThreeForms(operation) {
  /** @param {unknown[]} args */
  function sync(...args) {
    const steps = operation(callSync, ...args);
    let step = steps.next();
    while (!step.done) step = steps.next(step.value);
    return step.value;
  }
  /**
   * @param {Steps} steps
   * @param {IteratorResult<unknown, any>} [first] Taken by a caller that throws for a bad argument.
   */
  async function finish(steps, first) {
    let step = first ?? steps.next();
    while (!step.done) {
      step = await Promise.resolve(step.value).then((value) => steps.next(value), (error) => steps.throw(error));
    }
    return step.value;
  }
  const promise = (/** @type {unknown[]} */ ...args) => finish(operation(callPromise, ...args));
  /** @param {any[]} args */
  function callback(...args) {
    const done = args.pop();
    checkType(done, operation === opendir ? 'callback' : 'cb', 'function');
    const steps = operation(callPromise, ...args);
    report(finish(steps, steps.next()), done);
  }
  const { name } = operation;
  return { [name]: callback, [`${name}Sync`]: sync, [`${name}Promise`]: promise };
}

const forms = Object.assign({}, ...[cp, glob, mkdtempDisposable, opendir].map(inThreeForms));

/** @param {unknown[]} args */
async function* globIterator(...args) {
  yield* await forms.globPromise(...args);
}

module.exports = { ...forms, globIterator };
