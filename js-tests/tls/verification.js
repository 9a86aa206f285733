const tls = require('node:tls');
const { identity, listen, pem } = require('./fixtures.cjs');

async function attempt(title, chain, options) {
  const server = tls.createServer(identity(...chain), (socket) => {
    socket.on('data', (data) => socket.end(data)).on('error', () => {});
  });
  const socket = tls.connect({ ...(await listen(server)), ca: pem('root'), ...options });
  socket.write('secret');
  const outcome = await new Promise((resolve) => {
    socket.on('error', (error) => resolve(`${error.code}: ${error.message.split(';')[0]}`));
    socket.on('data', (data) => resolve(`${data} ${socket.authorized} ${socket.authorizationError}`));
  });
  console.log(`${title}:`, outcome);
  await new Promise((resolve) => server.close(resolve));
}

(async () => {
  const good = ['server', 'middle'];
  await attempt('by address', good);
  await attempt('by name', good, { servername: 'LocalHost' });
  await attempt('by wildcard', good, { servername: 'a.wild.test' });
  await attempt('TLS 1.2', good, { maxVersion: 'TLSv1.2' });
  await attempt('several authorities', ['server'], { ca: [pem('old-root'), Buffer.from(pem('middle', 'root'))] });
  await attempt('too deep for the wildcard', good, { servername: 'a.b.wild.test' });
  await attempt('common name beside others', good, { servername: 'server' });
  await attempt('name with a comma', ['comma'], { servername: 'localhost' });
  await attempt('own check', good, { checkServerIdentity: (host, { subject }) => new Error(`${host} ${subject.CN}`) });
  await attempt('own check passes', good, { servername: 'other.test', checkServerIdentity() {} });
  await attempt('no middle', ['server']);
  await attempt('unknown root', good, { ca: undefined });
  await attempt('unknown root sent', [...good, 'root'], { ca: pem('old-root') });
  await attempt('self-signed', ['self-signed']);
  await attempt('self-signed and trusted', ['self-signed'], { ca: pem('self-signed'), servername: 'localhost' });
  await attempt('self-signed for another', ['self-signed'], { ca: pem('self-signed') });
  await attempt('self-signed and let be', ['self-signed'], { rejectUnauthorized: false });
  await attempt('only false lets be', ['self-signed'], { rejectUnauthorized: 0 });
  await attempt('wrong name let be', good, { servername: 'other.test', rejectUnauthorized: false });
  for (const name of ['expired', 'future', 'forged', 'client']) await attempt(name, [name]);
  await attempt('issued by no authority', ['by-server', ...good]);
  await attempt('expired root', ['by-old-root'], { ca: pem('old-root') });
  await attempt('outside its constraints', ['by-confined', 'confined'], { servername: 'host.other.test' });
  tls.setDefaultCACertificates([pem('root')]);
  console.log(tls.getCACertificates()[0].trim() === pem('root').trim());
  await attempt('new defaults', good, { ca: undefined });
})();
