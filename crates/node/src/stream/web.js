'use strict';

const { defineLazy } = require('internal/inherit');

/** The classes in each file of `web_streams/`. */
const CLASSES = {
  readable: ['ReadableStream'],
  readers: ['ReadableStreamDefaultReader', 'ReadableStreamBYOBReader'],
  controllers: ['ReadableStreamBYOBRequest', 'ReadableByteStreamController', 'ReadableStreamDefaultController'],
  transform: ['TransformStream', 'TransformStreamDefaultController'],
  writable: ['WritableStream', 'WritableStreamDefaultWriter', 'WritableStreamDefaultController'],
  strategies: ['ByteLengthQueuingStrategy', 'CountQueuingStrategy'],
  text: ['TextEncoderStream', 'TextDecoderStream'],
  compression: ['CompressionStream', 'DecompressionStream'],
};

for (const [file, names] of Object.entries(CLASSES)) {
  for (const name of names) defineLazy(exports, name, () => require(`internal/web_streams/${file}`)[name]);
}
