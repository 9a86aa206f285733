'use strict';

const { invalidArgType, invalidArgValue } = require('internal/errors');
const { ipVersion, readIp } = require('internal/net/native');
const SocketAddress = require('internal/net/socket_address');
const { checkInteger, checkList, checkType } = require('internal/validate');
const { defineInspection } = require('internal/web');

/** @typedef {{ text: string, number: bigint, family: 'IPv4' | 'IPv6' }} Ip */
/** @typedef {[text: string, span: [first: bigint, last: bigint]]} Rule Every rule is a span of numbers. */

const RULE = /^(Address|Range|Subnet): (IPv[46]) ([^-/]+)[-/]?(.*)$/;

/** @type {(given: any, family: any, name: string) => Ip} */
function ipOf(given, family, name) {
  if (!SocketAddress.isSocketAddress(given)) {
    checkType(given, name, 'string');
    checkType(family, 'family', 'string');
    given = new SocketAddress({ address: given, family });
  }
  return { .../** @type {Ip} */ (readIp(given.address)), family: given.family === 'ipv4' ? 'IPv4' : 'IPv6' };
}

/** @type {(address: any, family?: string) => Rule} */
function addressRule(address, family = 'ipv4') {
  const ip = ipOf(address, family, 'address');
  return [`Address: ${ip.family} ${ip.text}`, [ip.number, ip.number]];
}

/** @type {(start: any, end: any, family?: string) => Rule} */
function rangeRule(start, end, family = 'ipv4') {
  const [first, last] = [ipOf(start, family, 'start'), ipOf(end, family, 'end')];
  if (first.number > last.number) throw invalidArgValue('start', start, 'must come before end');
  return [`Range: ${first.family} ${first.text}-${last.text}`, [first.number, last.number]];
}

/** @type {(network: any, prefix: number, family?: string) => Rule} */
function subnetRule(network, prefix, family = 'ipv4') {
  const ip = ipOf(network, family, 'network');
  const width = ip.family === 'IPv4' ? 32 : 128;
  checkInteger(prefix, 'prefix', 0, width);
  const hosts = (1n << BigInt(width - prefix)) - 1n;
  return [`Subnet: ${ip.family} ${ip.text}/${prefix}`, [ip.number & ~hosts, ip.number | hosts]];
}

/** @type {(cidr: string) => Rule} */
function cidrRule(cidr) {
  checkType(cidr, 'cidr', 'string');
  const [, network, prefix] = /^(.*)\/(\d+)$/.exec(cidr) ?? [];
  if (!prefix) throw invalidArgValue('cidr', cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  return subnetRule(network, Number(prefix), network.includes(':') ? 'ipv6' : 'ipv4');
}

class BlockList {
  /** @type {Map<Rule[0], Rule[1]>} */
  #rules = new Map();

  static PRIVATE_RANGES = Object.freeze([
    '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '127.0.0.0/8', '::1/128', '169.254.0.0/16', 'fe80::/10', 'fc00::/7',
  ]);

  static {
    defineInspection(this, (list) => ({ rules: list.rules }));
    for (const [kind, ruleOf] of Object.entries({ Address: addressRule, Range: rangeRule, Subnet: subnetRule, CIDR: cidrRule })) {
      /** @type {(args: any[]) => Rule} */
      const read = (args) => Reflect.apply(ruleOf, undefined, args);
      /** @type {Record<string, (this: BlockList, ...args: any[]) => void>} */
      const methods = {
        [`add${kind}`](...args) {
          this.#add([read(args)]);
        },
        [`remove${kind}`](...args) {
          this.#rules.delete(read(args)[0]);
        },
      };
      Object.assign(this.prototype, methods);
    }
  }

  /** @param {unknown} value */
  static isBlockList(value) {
    return #rules in Object(value);
  }

  /** @param {Rule[]} rules */
  #add(rules) {
    for (const [text, span] of rules) this.#rules.set(text, span);
  }

  /** @type {(addresses: any[], family?: string) => void} */
  addAddresses(addresses, family) {
    checkList(addresses, 'addresses');
    this.#add(addresses.map((address) => addressRule(address, family)));
  }

  /** @param {string[]} cidrs */
  addCIDRs(cidrs) {
    checkList(cidrs, 'cidrs');
    this.#add(cidrs.map(cidrRule));
  }

  /** @type {(address: any, family?: string) => boolean} */
  check(address, family = 'ipv4') {
    if (typeof address === 'string' && `ipv${ipVersion(address)}` !== String(family).toLowerCase()) return false;
    const { number } = ipOf(address, family, 'address');
    return this.#rules.values().some(([first, last]) => first <= number && number <= last);
  }

  clear() {
    this.#rules.clear();
  }

  /** @param {string | string[]} data What `toJSON` gave. */
  fromJSON(data) {
    const lines = typeof data === 'string' ? JSON.parse(data) : data;
    checkList(lines, 'data', 'string');
    for (const line of lines) {
      const [, kind, family, address, more] = RULE.exec(line) ?? [];
      if (kind === 'Address') this.#add([addressRule(address, family)]);
      else if (kind === 'Range') this.#add([rangeRule(address, more, family)]);
      else if (kind === 'Subnet') this.#add([subnetRule(address, Number(more), family)]);
    }
  }

  toJSON() {
    return this.rules;
  }

  get rules() {
    return [...this.#rules.keys()].reverse();
  }

  get size() {
    return this.#rules.size;
  }
}

/**
 * The `blockList` option of a socket or server.
 * @param {unknown} value
 */
function checked(value) {
  if (BlockList.isBlockList(value)) return value;
  throw invalidArgType('options.blockList', 'an net.BlockList', value);
}

module.exports = { BlockList, checked };
