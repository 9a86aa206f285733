// A concurrency limiter as packages write it: classes, private fields, closures, rest and spread.
const N = 2e5;
class Emitter {
  constructor() {
    this.listeners = Object.create(null);
  }
  on(name, listener) {
    (this.listeners[name] ??= []).push(listener);
    return this;
  }
  emit(name, ...values) {
    for (const listener of this.listeners[name] ?? []) listener.apply(this, values);
  }
}
class Limiter extends Emitter {
  #waiting = [];
  #running = 0;
  get idle() {
    return this.#running === 0;
  }
  add(task, options = {}) {
    const { weight = 1 } = options;
    return new Promise((resolve, reject) => {
      this.#waiting.push({ task, weight, resolve, reject });
      this.#next();
    });
  }
  #next() {
    if (this.#running >= 8 || !this.#waiting.length) return;
    const { task, weight, resolve, reject } = this.#waiting.shift();
    this.#running++;
    task().then(resolve, reject).finally(() => {
      this.#running--;
      this.emit('done', weight);
      this.#next();
    });
  }
}
(async () => {
  let weight = 0;
  const limiter = new Limiter().on('done', (n) => (weight += n));
  for (let i = 0; i < N; i += 50) {
    const batch = Array.from({ length: 50 }, (_, n) => limiter.add(async () => n, { weight: 2 }));
    await Promise.allSettled(batch);
  }
  setImmediate(() => console.log(weight, limiter instanceof Emitter && limiter.idle));
})();
