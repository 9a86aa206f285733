'use strict';

const { inherit } = require('internal/inherit');
const { checkType, lacking } = require('internal/validate');
const { codes, constants } = require('internal/zlib/constants');
const { FORMATS } = require('internal/zlib/formats');
const { crc32 } = require('internal/zlib/native');
const { ZlibStream } = require('internal/zlib/stream');
const { Whole } = require('internal/zlib/whole');

/** @type {Record<string, unknown>} */
const zlib = { crc32, ...lacking('zlib', ['ZipBuffer', 'ZipEntry', 'ZipFile', 'createZipArchive', 'zipFiles']) };

for (const [name, planOf] of Object.entries(FORMATS)) {
  /** @type {any} */
  const Format = {
    /**
     * @this {any}
     * @param {any} [options]
     */
    [name]: function (options) {
      if (!(this instanceof Format)) return new Format(options);
      /** @type {Function} */ (ZlibStream).call(this, planOf(options ?? {}), options);
    },
  }[name];
  inherit(Format, ZlibStream, {});

  /** @type {(buffer: Buffer | undefined, whole: { read: number }, options: any) => unknown} */
  const present = (buffer, { read }, options) =>
    options?.info ? { buffer, engine: Object.assign(new Format(options), { bytesWritten: read }) } : buffer;
  const verb = name[0].toLowerCase() + name.slice(1);

  Object.assign(zlib, {
    [name]: Format,
    /** @param {any} [options] */
    [`create${name}`]: (options) => new Format(options),

    /** @type {(input: unknown, options: any, callback: Function) => void} */
    [verb](input, options, callback) {
      if (typeof options === 'function') [options, callback] = [undefined, options];
      checkType(callback, 'callback', 'function');
      const whole = new Whole(planOf(options ?? {}), input);
      whole.later((error, output) => (error ? callback(error) : callback(null, present(output, whole, options))));
    },

    /** @type {(input: unknown, options?: any) => unknown} */
    [`${verb}Sync`](input, options) {
      const whole = new Whole(planOf(options ?? {}), input);
      return present(whole.now(), whole, options);
    },
  });
}

// Packages also read the constants of deflate from the module itself.
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value });
}

module.exports = Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
});
