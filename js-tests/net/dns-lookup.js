const dns = require('node:dns');
const net = require('node:net');
const { promisify } = require('node:util');

console.log(dns.promises === require('node:dns/promises'), dns.NOTFOUND, dns.ADDRCONFIG, dns.getDefaultResultOrder());
for (const args of [[1], [''], ['a\0'], ['::1', 5], ['::1', 'a'], ['::1', { hints: 1 }], ['::1', { order: 1 }], ['::1', { all: 1 }]]) {
  try {
    dns.lookup(...args, () => {});
  } catch (error) {
    console.log(error.code, error.message);
  }
}

dns.lookup('localhost', 4, async (...answer) => {
  console.log(answer);
  console.log(await dns.promises.lookup('localhost', { family: 4, all: true }));
  dns.setDefaultResultOrder('ipv4first');
  console.log(await promisify(dns.lookup)('localhost'));
  console.log(await dns.promises.lookup('::1', 4));

  const server = net.createServer((socket) => socket.end()).listen(0, '127.0.0.1', () => {
    const { lookup } = dns;
    dns.lookup = (host, options, done) => (console.log('connecting asks for', host), lookup('127.0.0.1', options, done));
    net.connect(server.address().port, 'localhost', () => server.close()).resume();
  });
});
dns.lookup('127.0.0.9', { all: true }, (...answer) => console.log('an address needs no resolver', answer));
