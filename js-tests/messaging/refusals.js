// What cannot be posted or transferred, and that a refusal detaches nothing.
const { markAsUncloneable, markAsUntransferable, isMarkedAsUntransferable, receiveMessageOnPort } = require('node:worker_threads');
const { port1, port2 } = new MessageChannel();
const other = () => new MessageChannel().port1;
const [buffer, kept, gone, closed, secret] = [new ArrayBuffer(1), new ArrayBuffer(1), new ArrayBuffer(1), other(), {}];
markAsUntransferable(kept);
markAsUncloneable(secret);
gone.transfer();
closed.close();
for (const attempt of [
  () => port1.postMessage(),
  () => port1.postMessage(1, 'a'),
  () => port1.postMessage(1, { transfer: {} }),
  () => port1.postMessage(1, [buffer, 1]),
  () => port1.postMessage(1, [buffer, buffer]),
  () => port1.postMessage(1, [buffer, port1]),
  () => port1.postMessage(1, [closed]),
  () => port1.postMessage(1, [kept]),
  () => port1.postMessage(1, [gone]),
  () => port1.postMessage(1, [new SharedArrayBuffer(1)]),
  () => port1.postMessage(other(), [buffer]),
  () => port1.postMessage([secret], [buffer]),
  () => port1.postMessage(new URL('http://a')),
  () => MessagePort.prototype.postMessage.call({}, 1),
  () => new MessagePort(),
  () => MessageChannel(),
  () => receiveMessageOnPort({}),
  () => new MessageEvent('message', { source: 1 }),
  () => new MessageEvent('message', { ports: [{}] }),
  () => new BroadcastChannel(),
]) {
  try {
    console.log('no error', attempt());
  } catch ({ name, code, message }) {
    console.log(name, code, message);
  }
}
console.log(buffer.detached, isMarkedAsUntransferable(kept), receiveMessageOnPort(port2));
