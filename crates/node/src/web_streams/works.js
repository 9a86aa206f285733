'use strict';
// The works behind each web stream. Other built-ins tell one by this, without loading its class.

const { privateSlot } = require('internal/web');

/** @type {import('internal/web').Slot<InstanceType<typeof import('internal/web_streams/source').Source>>} */
const sources = privateSlot('ReadableStream');
/** @type {import('internal/web').Slot<InstanceType<typeof import('internal/web_streams/sink').Sink>>} */
const sinks = privateSlot('WritableStream');

/** @param {unknown} stream */
const worksOf = (stream) => sources.find(stream) ?? sinks.find(stream);

module.exports = { sinks, sources, worksOf };
