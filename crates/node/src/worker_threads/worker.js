'use strict';

const process = require('process');
const EventEmitter = require('events');
const { coded } = require('internal/errors');
const { lacking } = require('internal/validate');
const native = require('internal/worker_threads/native');
const { settingsOf } = require('internal/worker_threads/options');

/** @typedef {'stdout' | 'stderr'} Output */

class Worker extends EventEmitter {
  /** @type {import('internal/worker_threads/native').Handle | null} */
  #handle;
  #name;
  #limits;
  /** @type {object | null} */
  #stdin = null;
  /** @type {Partial<Record<Output, any>>} Each is made when it is asked for. Until then its output goes straight on. */
  #outputs = {};
  #isReferenced = true;
  /** Listening for messages holds the loop too, until `unref` is called or the port closes. */
  #isHeard = false;

  /**
   * @param {string | URL} filename
   * @param {any} [options]
   */
  constructor(filename, options = {}) {
    super();
    const input = options.stdin ? new (require('internal/messaging/native').MessageChannel)() : undefined;
    const settings = settingsOf(filename, options, input?.port2);
    this.#handle = native.start(this, settings, (kind, value) => this.#hear(kind, value));
    this.#name = settings.name;
    this.#limits = /** @type {any} */ (settings.given).resourceLimits;
    if (input) this.#stdin = require('internal/worker_threads/stdin').writer(input.port1);
    if (options.stdout) this.#open('stdout');
    if (options.stderr) this.#open('stderr');
    /** @type {(isHeard: boolean) => (event: unknown) => void} */
    const follow = (isHeard) => (event) => {
      if (event === 'message' && this.listenerCount(event) === 0) this.#hold(this.#isReferenced, isHeard);
    };
    this.on('newListener', follow(true)).on('removeListener', follow(false));
    this.performance = lacking('worker.performance', ['eventLoopUtilization']);
    process.nextTick(() => process.emit('worker', /** @type {any} */ (this)));
  }

  /** @type {(isReferenced: boolean, isHeard: boolean) => void} */
  #hold(isReferenced, isHeard) {
    this.#isReferenced = isReferenced;
    this.#isHeard = isHeard;
    this.#handle?.setRef(isReferenced || isHeard);
  }

  /** @param {Output} name */
  #open(name) {
    const stream = new (require('internal/stream/readable'))({ read() {} });
    if (!this.#handle) stream.push(null);
    return (this.#outputs[name] = stream);
  }

  /** @param {Output} name */
  #output(name) {
    // Unlike a pipe, this adds no listener to the process's stream.
    return this.#outputs[name] ?? this.#open(name).on('data', (/** @type {Buffer} */ chunk) => process[name].write(chunk));
  }

  /** @type {(kind: import('internal/worker_threads/native').Report, value: any) => unknown} */
  #hear(kind, value) {
    switch (kind) {
      case 'stdout':
      case 'stderr':
        return this.#outputs[kind] ? this.#outputs[kind].push(value) : process[kind].write(value);
      case 'online':
        return this.emit('online');
      case 'close':
        return this.#hold(this.#isReferenced, false);
      case 'error':
        return this.emit('error', value
          ? require('internal/worker_threads/errors').unpack(value)
          : coded(Error, 'ERR_WORKER_UNSERIALIZABLE_ERROR', 'Serializing an uncaught exception failed'));
      case 'outOfMemory': {
        const message = 'Worker terminated due to reaching memory limit: JS heap out of memory';
        return this.emit('error', coded(Error, 'ERR_WORKER_OUT_OF_MEMORY', message));
      }
      case 'notStarted':
        return this.emit('error', coded(Error, 'ERR_WORKER_INIT_FAILED', `Worker initialization failure: ${value}`));
      case 'exit':
        this.#handle = null;
        for (const stream of Object.values(this.#outputs)) stream.push(null);
        this.emit('exit', value);
        return this.removeAllListeners();
    }
  }

  /** @param {unknown[]} args */
  postMessage(...args) {
    this.#handle?.postMessage(...args);
  }

  /** @returns {Promise<number | undefined>} */
  terminate() {
    if (!this.#handle) return Promise.resolve(undefined);
    this.ref();
    this.#handle.stop();
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  ref() {
    this.#hold(true, this.#isHeard);
  }

  unref() {
    this.#hold(false, false);
  }

  get threadId() {
    return this.#handle?.threadId ?? -1;
  }

  get threadName() {
    return this.#handle && this.#name;
  }

  get stdin() {
    return this.#stdin;
  }

  get stdout() {
    return this.#output('stdout');
  }

  get stderr() {
    return this.#output('stderr');
  }

  get resourceLimits() {
    return this.#handle ? { ...this.#limits } : {};
  }

  /** @param {NodeJS.CpuUsage} [previous] */
  cpuUsage(previous) {
    const before = previous ? { user: previous.user, system: previous.system } : undefined;
    // This throws for what is no earlier reading.
    process.threadCpuUsage(previous);
    return require('internal/worker_threads/requests').ask(this.threadId, 'cpuUsage', before).then((usage) => {
      if (!usage) throw coded(Error, 'ERR_WORKER_NOT_RUNNING', 'Worker instance not running');
      return usage;
    });
  }
}

Object.assign(Worker.prototype, lacking('worker', ['getHeapSnapshot', 'getHeapStatistics', 'startCpuProfile', 'startHeapProfile']));

module.exports = { Worker };
