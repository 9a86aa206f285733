// A block list matches addresses in either family's form, and stops connections in both directions.
const net = require('node:net');
const { once } = require('node:events');

const list = new net.BlockList();
list.addAddress('1.2.3.4');
list.addRange('10.0.0.5', '10.0.1.5');
list.addSubnet('2001:DB8:0::', 32, 'ipv6');
list.addCIDR('192.168.1.77/24');
console.log(list.rules.toSorted(), list.size);
const copy = new net.BlockList();
copy.fromJSON(JSON.stringify(list));
copy.removeAddress('1.2.3.4');
for (const address of ['1.2.3.4', '::ffff:102:304', '10.0.0.4', '10.0.0.255', '10.0.1.6', '192.168.1.0', '2001:db8::1', '2001:db9::', 'x']) {
  const family = address.includes(':') ? 'ipv6' : 'ipv4';
  console.log(address, list.check(address, family), copy.check(address, family));
}
console.log(net.SocketAddress.parse('[0::1]:81'), net.SocketAddress.parse('a:1'), list.check(new net.SocketAddress({ address: '1.2.3.4' })));

for (const act of [
  () => list.addAddress('::1'),
  () => list.addAddress(1),
  () => list.addRange('1.1.1.2', '1.1.1.1'),
  () => list.addSubnet('1.1.1.1', 33),
  () => list.addCIDR('1.1.1.1'),
  () => new net.SocketAddress({ family: 'ipv5' }),
  () => net.createServer({ blockList: [] }),
]) {
  try {
    act();
  } catch (error) {
    console.log(error.code);
  }
}

(async () => {
  const blockList = new net.BlockList();
  blockList.addCIDRs(net.BlockList.PRIVATE_RANGES);
  const server = net.createServer({ blockList }, () => console.log('never')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const place = { host: '127.0.0.1', port: server.address().port };
  const [error] = await once(net.connect({ ...place, blockList }), 'error');
  console.log(error.code, error.message);
  const socket = new net.Socket().setTypeOfService(16).connect(place);
  await once(socket, 'connect');
  console.log(socket.getTypeOfService(), socket.setTypeOfService(32).getTypeOfService());
  console.log('turned away', await socket.toArray());
  server.close();
})();
