// A Unix server answers on its path, refuses a second listener, and removes its file on close.
const fs = require('node:fs');
const net = require('node:net');
const { once } = require('node:events');

(async () => {
  const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/socket-`);
  const path = `${folder}/s`;
  const server = net.createServer((peer) => peer.end(`from ${peer.remoteAddress}`)).listen(path);
  console.log(server.address() === path, fs.existsSync(path));
  const [taken] = await once(net.createServer().listen(path), 'error');
  console.log(taken.message.replace(path, 'PATH'));
  console.log(`${await net.connect(path).toArray()}`);
  await once(server.close(), 'close');
  const [gone] = await once(net.connect({ path }), 'error');
  console.log(gone.message.replace(path, 'PATH'), fs.readdirSync(folder));
  fs.rmdirSync(folder);
})();
