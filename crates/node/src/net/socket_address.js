'use strict';

const { invalidArgValue } = require('internal/errors');
const { portNumber } = require('internal/net/errors');
const { ipVersion, readIp } = require('internal/net/native');
const { checkInteger, checkObject, checkType } = require('internal/validate');
const { defineInspection } = require('internal/web');

class SocketAddress {
  #fields;

  static {
    defineInspection(this, (address) => address.toJSON());
  }

  /** @param {any} options */
  constructor(options = {}) {
    checkObject(options, 'options');
    const family = (options.family ?? 'ipv4').toLowerCase?.();
    if (family !== 'ipv4' && family !== 'ipv6') throw invalidArgValue('options.family', options.family);
    const { address = family === 'ipv4' ? '127.0.0.1' : '::', port = 0, flowlabel = 0 } = options;
    checkType(address, 'options.address', 'string');
    checkInteger(flowlabel, 'options.flowlabel', 0, 2 ** 32 - 1);
    const ip = readIp(address);
    if (!ip || family !== `ipv${ipVersion(address)}`) {
      throw Object.assign(new Error('Invalid socket address'), { code: 'ERR_INVALID_ADDRESS' });
    }
    this.#fields = {
      address: ip.text,
      port: portNumber(port, 'options.port'),
      family,
      flowlabel: family === 'ipv6' ? flowlabel : 0,
    };
  }

  /** @type {(value: any) => value is SocketAddress} */
  static isSocketAddress(value) {
    return #fields in Object(value);
  }

  /** @param {string} input */
  static parse(input) {
    checkType(input, 'input', 'string');
    const url = require('url').URL.parse(`http://${input}`);
    const address = url?.hostname.replace(/^\[|\]$/g, '');
    const version = ipVersion(address);
    return version ? new SocketAddress({ address, family: `ipv${version}`, port: Number(url?.port) }) : undefined;
  }

  get address() {
    return this.#fields.address;
  }

  get port() {
    return this.#fields.port;
  }

  get family() {
    return this.#fields.family;
  }

  get flowlabel() {
    return this.#fields.flowlabel;
  }

  toJSON() {
    return { ...this.#fields };
  }
}

module.exports = SocketAddress;
