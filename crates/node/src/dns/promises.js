'use strict';

const { commonMembers, find, queryOf } = require('internal/dns/lookup');

/** @type {(host: string, options?: any) => Promise<object>} */
function lookup(host, options) {
  const query = queryOf(host, options);
  return new Promise((resolve, reject) =>
    find(host, query, (error, found) => (error ? reject(error) : resolve(query.all ? found : found[0]))),
  );
}

module.exports = { lookup, ...commonMembers('dns.promises') };
