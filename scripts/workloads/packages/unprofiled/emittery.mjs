import Emittery from 'emittery';

const emitter = new Emittery();
let sum = 0;
for (let i = 0; i < 4; i++) emitter.on('item', (item) => void (sum += item % (i + 2)));
emitter.onAny(() => void sum++);
for (let item = 0; item < 60_000; item++) {
  await emitter.emit('item', item);
  await emitter.emitSerial('item', item);
}
console.log(sum);
