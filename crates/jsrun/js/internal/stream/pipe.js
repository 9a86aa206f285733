'use strict';

const process = require('process');

/** A running `source.pipe(destination)`, which lasts until the destination emits 'unpipe'. */
class Pipe {
  /**
   * @param {any} source
   * @param {any} destination
   * @param {boolean} endsDestination
   */
  constructor(source, destination, endsDestination) {
    this.source = source;
    this.destination = destination;
    this.connected = true;
    /** @type {(() => void) | null} */
    this.onDrain = null;
    this.disconnect = () => void source.unpipe(destination);
    this.onEnd = endsDestination ? () => void destination.end() : this.disconnect;
    /** @type {(chunk: any) => void} */
    this.onData = (chunk) => {
      try {
        if (destination.write(chunk) === false) this.block();
      } catch (error) {
        destination.destroy(error);
      }
    };
    /** @type {(error: any) => void} */
    this.onError = (error) => this.fail(error);
    /** @type {(from: any, notice: any) => void} */
    this.onUnpipe = (from, notice) => {
      // One `unpipe` undoes one `pipe`, even if both ends are joined twice.
      if (from !== source || notice?.hasUnpiped !== false) return;
      notice.hasUnpiped = true;
      this.dismantle();
    };
  }

  connect() {
    const { source, destination } = this;
    if (source._readableState.endEmitted) process.nextTick(this.onEnd);
    else source.on('end', this.onEnd);
    destination.on('unpipe', this.onUnpipe);
    source.on('data', this.onData);
    // First, so that the user's listeners find the pipe already undone.
    if (destination.prependListener) destination.prependListener('error', this.onError);
    else destination.on('error', this.onError);
    destination.on('close', this.disconnect);
    destination.on('finish', this.disconnect);
    destination.emit('pipe', source);
    if (destination.writableNeedDrain === true) this.block();
    else if (!source._readableState.flowing) source.resume();
  }

  /** Holds the source back until the destination drains. */
  block() {
    const { source, destination } = this;
    const state = source._readableState;
    if (!this.connected) return;
    if (state.pipes.includes(destination)) (state.blockers ??= new Set()).add(destination);
    source.pause();
    if (this.onDrain) return;
    this.onDrain = () => this.unblock();
    destination.on('drain', this.onDrain);
  }

  unblock() {
    const state = this.source._readableState;
    state.blockers?.delete(this.destination);
    if (!state.blockers?.size && state.dataListening) this.source.resume();
  }

  /** @param {any} error */
  fail(error) {
    const { destination } = this;
    this.disconnect();
    destination.removeListener('error', this.onError);
    if (destination.listenerCount?.('error') !== 0) return;
    // Our listener must not swallow an error that nobody else hears.
    const life = (destination._writableState ?? destination._readableState)?.life;
    if (life && !life.errorEmitted) life.fail(error);
    else destination.emit('error', error);
  }

  dismantle() {
    const { source, destination } = this;
    this.connected = false;
    destination.removeListener('close', this.disconnect);
    destination.removeListener('finish', this.disconnect);
    if (this.onDrain) destination.removeListener('drain', this.onDrain);
    destination.removeListener('error', this.onError);
    destination.removeListener('unpipe', this.onUnpipe);
    source.removeListener('end', this.onEnd);
    source.removeListener('data', this.onData);
    if (source._readableState.blockers?.has(destination)) this.unblock();
  }
}

/** @type {(stream: any) => boolean} */
const isStandardOutput = (stream) => stream === process.stdout || stream === process.stderr;

/** @type {(source: any, destination: any, options?: any) => void} */
function pipe(source, destination, options) {
  const state = source._readableState;
  state.pipes = [...state.pipes, destination];
  new Pipe(source, destination, options?.end !== false && !isStandardOutput(destination)).connect();
}

/** @type {(source: any, destination?: any) => void} */
function unpipe(source, destination) {
  const state = source._readableState;
  const { pipes } = state;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (pipes.length === 0 || index < 0) return;
  state.pipes = destination ? pipes.toSpliced(index, 1) : [];
  if (state.pipes.length === 0) source.pause();
  for (const each of destination ? [destination] : pipes) {
    each.emit('unpipe', source, { hasUnpiped: false });
  }
}

module.exports = { isStandardOutput, pipe, unpipe };
