'use strict';

const promises = require('dns/promises');
const { HINTS, commonMembers, find, queryOf } = require('internal/dns/lookup');
const { checkType } = require('internal/validate');

/** @type {(host: string, options: any, callback: Function) => void} */
function lookup(host, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  const query = queryOf(host, options);
  checkType(callback, 'callback', 'function');
  find(host, query, (error, found) => {
    if (error) callback(error);
    else if (query.all) callback(null, found);
    else callback(null, found[0].address, found[0].family);
  });
}

Object.defineProperty(lookup, Symbol.for('nodejs.util.promisify.custom'), { value: promises.lookup });

module.exports = { lookup, ...commonMembers('dns'), ...HINTS, promises };
