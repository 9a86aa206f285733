'use strict';
// node:diagnostics_channel. Caches and loggers load it whether or not anyone listens.

const { Channel, channel, known } = require('internal/diagnostics_channel/channel');
const { lacking } = require('internal/validate');

module.exports = {
  channel,
  /** @param {string | symbol} name */
  hasSubscribers: (name) => known.get(name)?.hasSubscribers ?? false,
  /** @type {(name: string | symbol, listener: Function) => void} */
  subscribe: (name, listener) => channel(name).subscribe(listener),
  /** @param {unknown} source */
  tracingChannel: (source) => new (require('internal/diagnostics_channel/tracing').TracingChannel)(source),
  /** @type {(name: string | symbol, listener: Function) => boolean} */
  unsubscribe: (name, listener) => channel(name).unsubscribe(listener),
  ...lacking('diagnostics_channel', ['boundedChannel']),
  Channel,
};
