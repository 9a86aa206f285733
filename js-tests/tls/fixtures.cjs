// Certificates for tests only. All but the authorities' share key.pem, and none changes state before the year 9998.
const { once } = require('node:events');
const fs = require('node:fs');

exports.pem = (...names) => names.map((name) => fs.readFileSync(`${__dirname}/certificates/${name}.pem`, 'utf8')).join('');
exports.identity = (...chain) => ({ key: exports.pem('key'), cert: exports.pem(...chain) });

exports.listen = async (server) => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port };
};
