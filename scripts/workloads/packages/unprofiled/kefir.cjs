const Kefir = require('kefir');

const source = Kefir.stream((emitter) => {
  (function burst(rounds) {
    if (rounds === 0) return emitter.end();
    for (let i = 0; i < 1000; i++) emitter.value(i);
    setImmediate(burst, rounds - 1);
  })(300);
});
Kefir.combine([source.map((n) => n * 2), source.filter((n) => n % 3 === 0)], (a, b) => a + b)
  .bufferWithCount(5)
  .flatMap((items) => Kefir.constant(items[0]))
  .scan((sum, n) => sum + n, 0)
  .last()
  .onValue(console.log);
