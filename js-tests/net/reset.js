// A peer's reset is an 'error' event, and destroying a socket fails the write that it had not finished.
const net = require('node:net');
const { once } = require('node:events');

(async () => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  async function pair() {
    const client = net.connect(server.address().port, '127.0.0.1');
    const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
    return [client, peer];
  }

  const [client, peer] = await pair();
  peer.on('error', (error) => console.log(error.message, { ...error }));
  client.resetAndDestroy();
  console.log('close', await new Promise((resolve) => peer.on('close', resolve)));

  const [writer, stalled] = await pair();
  writer.write(Buffer.alloc(32 << 20), (error) => console.log('write', error.code));
  console.log(process.getActiveResourcesInfo().filter((name) => /TCP|Write/.test(name)));
  await once(writer.destroy(), 'close');
  console.log('closed');
  stalled.destroy();
  server.close();
})();
