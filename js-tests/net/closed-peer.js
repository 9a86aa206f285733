// What each end hears when the other has closed: at once, with bytes unread, or before it was accepted.
const net = require('node:net');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');

async function scene(label, act) {
  const server = net.createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect({ port: server.address().port, host: '127.0.0.1', allowHalfOpen: true });
  const seen = [];
  client.on('data', (data) => seen.push(`data ${data}`)).on('end', () => seen.push('end'));
  client.on('error', (error) => seen.push(error.message.replace(/:\d+$/, '')));
  const closed = new Promise((resolve) => client.on('close', resolve));
  await act(client, server);
  await closed;
  console.log(label, seen);
  server.close();
}
const accept = async (client, server) => (await Promise.all([once(server, 'connection'), once(client, 'connect')]))[0][0];

(async () => {
  await scene('two writes to a closed peer', async (client, server) => {
    (await accept(client, server)).destroy();
    await once(client, 'end');
    client.write('first');
    await sleep(20);
    client.write('second');
  });
  await scene('a peer closes with bytes unread', async (client, server) => {
    const peer = await accept(client, server);
    client.write('unread');
    await sleep(20);
    peer.destroy();
  });
  await scene('the listener closes first', (client, server) => process.nextTick(() => server.close()));
})();
