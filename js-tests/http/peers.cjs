// Servers and raw clients on loopback, for the scripts of this folder.
const http = require('node:http');
const net = require('node:net');
const { once } = require('node:events');

const host = '127.0.0.1';

/** Runs `use` with the options that reach this server, and closes it afterwards. */
async function serving(server, use) {
  if (typeof server === 'function') server = http.createServer(server);
  await once(server.listen(0, host), 'listening');
  await use({ host, port: server.address().port }, server);
  server.closeAllConnections?.();
  await new Promise((resolve) => server.close(resolve));
}

/** Sends text, and gives all that comes back until the server closes, without dates. */
async function talk(place, text) {
  const socket = net.connect(place).setEncoding('latin1');
  socket.write(text, 'latin1');
  return (await socket.toArray()).join('').replace(/Date: .*\r\n/g, '');
}

/** Resolves at 'close', even after an 'error'. */
const closed = (emitter) => new Promise((resolve) => emitter.on('close', resolve));

/** Notes each of these events in `log`. */
function watch(log, name, emitter, events) {
  for (const event of events.split(' ')) {
    emitter.on(event, (value) => log.push(`${name} ${event}${value?.code ? ` ${value.code}` : ''}`));
  }
  return emitter;
}

function attempt(act) {
  try {
    return act();
  } catch (error) {
    return `${error.name} ${error.code}: ${error.message}`;
  }
}

module.exports = { attempt, closed, serving, talk, watch };
