'use strict';
// Messages between a parent and its child, which is the same at both ends.

const process = require('process');
const EventEmitter = require('events');
const { coded, invalidArgType, unsupported } = require('internal/errors');
const { checkObject } = require('internal/validate');

/** With more bytes than this waiting, `send` gives false. */
const BACKLOG = 128 * 1024;
const SENDABLE = ['string', 'object', 'number', 'boolean'];

/**
 * @typedef {object} Format
 * @property {(message: unknown) => string | Uint8Array} encode
 * @property {(socket: any, deliver: (message: any) => void) => void} listen
 */

/**
 * One message a line, as Node has it, so either end may be Node.
 * @type {Format}
 */
const json = {
  encode: (message) => `${JSON.stringify(message)}\n`,
  listen(socket, deliver) {
    let partial = '';
    socket.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
      const lines = text.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? '';
      for (const line of lines) deliver(JSON.parse(line));
    });
  },
};

/** `channel`, which says whether the process waits for messages: as it is told, or else by a count. */
class Control extends EventEmitter {
  #socket;
  #count = 0;
  /** @type {boolean | undefined} */
  #told;

  /** @param {any} socket */
  constructor(socket) {
    super();
    this.#socket = socket;
  }

  /** @type {(change: number, told?: boolean) => void} */
  #update(change, told = this.#told) {
    [this.#count, this.#told] = [this.#count + change, told];
    this.#socket[(told ?? this.#count > 0) ? 'ref' : 'unref']();
  }

  ref() {
    this.#update(0, true);
  }

  unref() {
    this.#update(0, false);
  }

  refCounted() {
    this.#update(1);
  }

  unrefCounted() {
    this.#update(-1);
  }
}

/** @type {(message: unknown, handle: any, options: unknown) => void} */
function checkMessage(message, handle, options) {
  if (options !== undefined) checkObject(options, 'options');
  if (message === undefined) throw coded(TypeError, 'ERR_MISSING_ARGS', 'The "message" argument must be specified');
  if (!SENDABLE.includes(typeof message)) {
    throw invalidArgType('message', 'one of type string, object, number, or boolean', message);
  }
  if (handle?._handle !== undefined) throw unsupported('sending a socket or server to another process');
  if (handle) throw coded(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
}

/**
 * Gives `target` its `send`, `disconnect`, `connected` and `channel`, and their events.
 * @type {(target: any, socket: any, serialization: string) => void}
 */
function attach(target, socket, serialization) {
  const format = serialization === 'advanced' ? require('internal/child_process/advanced') : json;
  /**
   * Messages wait here for a first listener.
   * @type {unknown[]}
   */
  const unheard = [];
  let isConnected = true;

  /** @param {any} message */
  function deliver(message) {
    const isInternal = typeof message?.cmd === 'string' && /^NODE_./.test(message.cmd);
    if (isInternal) target.emit('internalMessage', message, undefined);
    else if (target.listenerCount('message') === 0) unheard.push(message);
    else target.emit('message', message, undefined);
  }
  // A tick each, so that a listener which throws loses no other message.
  format.listen(socket, (message) => process.nextTick(deliver, message));
  target.on('newListener', (/** @type {unknown} */ event) => {
    if (event === 'message' && unheard.length > 0) process.nextTick(() => unheard.splice(0).forEach(deliver));
  });

  function hangUp() {
    if (!isConnected) return;
    isConnected = target.connected = false;
    target.channel = null;
    socket.destroySoon();
    process.nextTick(() => target.emit('disconnect'));
  }
  // A reset is only the peer's going.
  socket.on('end', hangUp).on('error', hangUp);

  // A write that fails must not close the socket, where the peer's last messages may still wait.
  /** @type {Error | null} */
  let failure = null;
  const write = socket._write.bind(socket);
  /** @type {(chunk: unknown, encoding: string, done: () => void) => void} */
  socket._write = (chunk, encoding, done) =>
    write(chunk, encoding, (/** @type {Error} */ error) => {
      failure = error ?? failure;
      done();
    });

  /** @type {(message: unknown, ...rest: any[]) => boolean} */
  target.send = (message, ...rest) => {
    const at = rest.findIndex((given) => typeof given === 'function');
    const callback = at < 0 ? undefined : rest.splice(at)[0];
    checkMessage(message, rest[0], rest[1]);
    if (!isConnected) {
      const error = coded(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');
      process.nextTick(() => (callback ? callback(error) : target.emit('error', error)));
      return false;
    }
    socket.write(format.encode(message), callback && ((/** @type {unknown} */ error) => callback(error ?? failure)));
    return socket.writableLength < BACKLOG;
  };
  target.disconnect = () => {
    if (isConnected) hangUp();
    else target.emit('error', coded(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'));
  };
  target.connected = true;
  target.channel = new Control(socket);
}

module.exports = { attach };
