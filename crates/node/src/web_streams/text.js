'use strict';
// TextEncoderStream and TextDecoderStream.

const { TextDecoder } = require('internal/buffer/codecs');
const { encode } = require('internal/buffer/text');
const { invalidArgType } = require('internal/errors');
const { defineInspection, defineInterface, pick, privateSlot } = require('internal/web');
const { Valve } = require('internal/web_streams/transform');

/** @type {import('internal/web').Slot<InstanceType<typeof Valve>>} */
const encoders = privateSlot('TextEncoderStream');
/** @type {import('internal/web').Slot<{ valve: InstanceType<typeof Valve>, decoder: InstanceType<typeof TextDecoder> }>} */
const decoders = privateSlot('TextDecoderStream');

/**
 * A transform that passes on what is not empty.
 * @type {(convert: (chunk: any) => { length: number }, rest: () => { length: number }) => InstanceType<typeof Valve>}
 */
function converter(convert, rest) {
  const valve = new Valve();
  /** @param {{ length: number }} piece */
  const pass = (piece) => void (piece.length > 0 && valve.push(piece));
  return valve.open({ transform: (chunk) => pass(convert(chunk)), flush: () => pass(rest()) });
}

class TextEncoderStream {
  constructor() {
    /** The first half of a surrogate pair, whose second may be in the next chunk. */
    let half = '';
    /** @param {unknown} chunk */
    const convert = (chunk) => {
      const text = `${half}${chunk}`;
      half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
      return encode(half ? text.slice(0, -1) : text);
    };
    encoders.set(this, converter(convert, () => encode(half)));
  }

  get encoding() {
    encoders.of(this);
    return 'utf-8';
  }

  get readable() {
    return encoders.of(this).readable;
  }

  get writable() {
    return encoders.of(this).writable;
  }
}

class TextDecoderStream {
  constructor(label = 'utf-8', options = {}) {
    const decoder = new TextDecoder(label, options);
    /** @param {unknown} chunk */
    const convert = (chunk) => {
      if (chunk === undefined) throw invalidArgType('chunk', 'of type string', chunk);
      return decoder.decode(chunk, { stream: true });
    };
    decoders.set(this, { decoder, valve: converter(convert, () => decoder.decode()) });
  }

  get encoding() {
    return decoders.of(this).decoder.encoding;
  }

  get fatal() {
    return decoders.of(this).decoder.fatal;
  }

  get ignoreBOM() {
    return decoders.of(this).decoder.ignoreBOM;
  }

  get readable() {
    return decoders.of(this).valve.readable;
  }

  get writable() {
    return decoders.of(this).valve.writable;
  }
}

defineInterface(TextEncoderStream);
defineInterface(TextDecoderStream);
defineInspection(TextEncoderStream, (stream) => {
  const { readable, writable } = encoders.of(stream);
  return { encoding: 'utf-8', readable, writable };
});
defineInspection(TextDecoderStream, (stream) => {
  const { decoder, valve } = decoders.of(stream);
  return { ...pick(['encoding', 'fatal', 'ignoreBOM'])(decoder), ...pick(['readable', 'writable'])(valve) };
});

module.exports = { TextDecoderStream, TextEncoderStream };
