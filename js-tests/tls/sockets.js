const { once } = require('node:events');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const tls = require('node:tls');
const { identity, listen, pem } = require('./fixtures.cjs');

const own = identity('server', 'middle');
const ca = pem('root');
const closed = (socket) => new Promise((resolve) => socket.on('close', resolve));
const failure = async (emitter, event = 'error') => (await once(emitter, event))[0];

async function using(server, use) {
  console.log(`# ${use.name}`);
  await use(await listen(server), server);
  await new Promise((resolve) => server.close(resolve));
}

(async () => {
  const greeter = (socket) => socket.end(`${socket.servername} ${socket.alpnProtocol} ${socket.authorized}`);
  await using(tls.createServer({ ...own, ALPNProtocols: ['b', 'a'] }, greeter), async function facts(at) {
    const socket = tls.connect(at.port, at.host, { ca, servername: 'localhost', ALPNProtocols: ['a', 'b'] });
    for (const name of ['connect', 'secureConnect', 'data', 'end', 'finish', 'close']) {
      socket.on(name, (value = '') => console.log(name, `${value}`));
    }
    console.log(socket instanceof net.Socket, socket.encrypted, socket.connecting, socket.authorized);
    await once(socket, 'secureConnect');
    console.log(socket.getProtocol(), socket.alpnProtocol, socket.servername, socket.remotePort === at.port);
    console.log(Object.keys(socket.getCipher()));
    const { subject, issuer, subjectaltname, ca: isCa, valid_from, valid_to, serialNumber, fingerprint256 } =
      socket.getPeerCertificate();
    console.log({ subject, issuer, subjectaltname, isCa, valid_from, valid_to, serialNumber, fingerprint256 });
    const top = socket.getPeerCertificate(true).issuerCertificate.issuerCertificate;
    console.log(top.subject.CN, top.issuerCertificate === top);
    await closed(socket);
    console.log(await text(tls.connect({ ...at, ca })));
    console.log((await failure(tls.connect({ ...at, ca, ALPNProtocols: ['c'] }))).code);
  });

  await using(tls.createServer(own, (socket) => socket.pipe(socket)), async function echoes(at) {
    const sent = Buffer.alloc(3 << 20, 'abcdefg');
    const socket = tls.connect({ ...at, ca }).end(sent);
    console.log((await buffer(socket)).equals(sent), socket.bytesRead);
    console.log(await text(tls.connect({ socket: net.connect(at), host: at.host, ca }).end('while connecting')));
    const plain = net.connect(at);
    await once(plain, 'connect');
    console.log(await text(tls.connect({ socket: plain, servername: 'localhost', ca }).end('once connected')));
    const idle = tls.connect({ ...at, ca, timeout: 30 });
    await once(idle, 'timeout');
    await closed(idle.end().resume());
  });

  const [near, far] = duplexPair();
  new tls.TLSSocket(far, { isServer: true, ...own }).end('over any stream').resume();
  console.log(await text(tls.connect({ socket: near, servername: 'localhost', ca })));

  const named = (socket) => socket.end(`${socket.authorized} ${socket.authorizationError} ${socket.getPeerCertificate().subject?.CN}`);
  await using(tls.createServer({ ...own, ca, requestCert: true, rejectUnauthorized: false }, named), async function asks(at) {
    for (const chain of [['client'], ['expired'], []]) {
      console.log(await text(tls.connect({ ...at, ca, ...(chain.length > 0 && identity(...chain)) })));
    }
  });
  await using(tls.createServer({ ...own, ca, requestCert: true }, named), async function demands(at) {
    for (const chain of [['client'], ['self-signed'], []]) {
      const socket = tls.connect({ ...at, ca, ...(chain.length > 0 && identity(...chain)) });
      console.log((await text(socket).catch(() => '')) || 'turned away');
    }
  });

  const SNICallback = (name, done) => setImmediate(done, null, name === 'localhost' ? tls.createSecureContext(own) : null);
  await using(tls.createServer({ ...identity('self-signed'), SNICallback }, greeter), async function picks(at) {
    console.log(await text(tls.connect({ ...at, ca, servername: 'localhost' })));
    console.log((await failure(tls.connect({ ...at, ca, servername: 'other.test' }))).code);
  });

  await using(tls.createServer({ ...own, minVersion: 'TLSv1.3' }), async function refuses(at, server) {
    const refusal = async () => console.log((await failure(server, 'tlsClientError')).code);
    const old = failure(tls.connect({ ...at, ca, maxVersion: 'TLSv1.2' }));
    await refusal();
    console.log((await old).code);
    for (const act of [(socket) => socket.end('GET / HTTP/1.1\r\n\r\n'), (socket) => socket.end()]) {
      const socket = net.connect(at).on('error', () => {}).resume();
      act(socket);
      await refusal();
      socket.destroy();
    }
  });

  await using(tls.createServer({ ...own, handshakeTimeout: 20 }), async function tires(at, server) {
    const silent = net.connect(at).on('error', () => {}).resume();
    console.log((await failure(server, 'tlsClientError')).code);
    silent.destroy();
  });

  const ALPNCallback = ({ protocols }) => protocols.find((name) => name === 'b');
  await using(tls.createServer({ ...own, ALPNCallback }, greeter), async function chooses(at) {
    for (const ALPNProtocols of [['a', 'b'], ['0', '1']]) {
      console.log(await text(tls.connect({ ...at, ca, ALPNProtocols })).catch((error) => error.code));
    }
  });

  for (const reply of ['HTTP/1.1 400 Bad Request\r\n\r\n', '']) {
    await using(net.createServer((socket) => socket.once('data', () => socket.end(reply))), async function plain(at) {
      console.log((await failure(tls.connect(at))).code);
    });
  }

  for (const bad of [{ key: 'junk' }, { cert: 'junk' }, { key: own.key, cert: ca }, { ca: 1 }, { minVersion: 'TLSv9' }]) {
    try {
      tls.createSecureContext(bad);
    } catch (error) {
      console.log(error.code);
    }
  }
})();
