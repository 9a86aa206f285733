// Values keep their kind, sharing and cycles on the way through a port.
const { receiveMessageOnPort } = require('node:worker_threads');
const { port1, port2 } = new MessageChannel();
const pass = (value, transfer) => (port1.postMessage(value, transfer), receiveMessageOnPort(port2).message);

console.log(pass([undefined, null, true, -0, NaN, 2 ** 40, -(2n ** 70n), '', 'é', '漢\ud800', new Date(NaN), /\//v]));
const records = [{ a: 1, b: 2 }, { a: 3, b: 4 }, { b: 5, a: 6 }, { 1: 'x', a: 7 }, JSON.parse('{"__proto__":1}'), Object.create(null)];
records[1].b = records[1];
console.log(pass(records));
console.log(Object.keys(pass(Object.fromEntries(Array.from({ length: 500 }, (_, i) => [`k${i}`, i])))).length);
console.log(pass(Object.assign([], { 4e9: 1 })), pass(new Array(3)), pass([1.5, 2]), pass(Buffer.alloc(2)));

const moved = new Uint16Array([1, 2, 3]);
const late = { view: moved.subarray(1), get change() { return moved[1] = 9; } };
console.log(pass(late, [moved.buffer]), moved.length);
const tracking = pass(new Uint8Array(new ArrayBuffer(1, { maxByteLength: 8 })));
tracking.buffer.resize(3);
console.log(tracking);
const shared = new Int32Array(new SharedArrayBuffer(4));
pass(shared)[0] = 7;
console.log(shared[0]);

const shrinking = [1, { get cut() { return (shrinking.length = 2); } }, 3];
console.log(pass(shrinking));
