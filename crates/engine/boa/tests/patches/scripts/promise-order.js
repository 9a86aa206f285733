// Each case runs beside a chain of numbered ticks, which shows how many jobs it takes.
const cases = {
  then: () => Promise.resolve(1).then(),
  awaitPrimitive: async () => await 1,
  awaitPromise: async () => await Promise.resolve(2),
  awaitThenable: async () => await { then: (resolve) => resolve(3) },
  awaitRejection: async () => await Promise.reject(4),
  returnPromise: async () => Promise.resolve(5),
  resolveTwice: () => new Promise((resolve, reject) => (resolve(6), reject(0), resolve(0))),
  resolveLate() {
    return new Promise((resolve, reject) => {
      resolve({ then: (inner) => (reject(0), inner(7), inner(0)) });
    });
  },
  thenThrowsAfterResolving: () => Promise.resolve({ then(resolve) { resolve(8); throw 0; } }),
  thenGetterThrows: () => Promise.resolve({ get then() { throw 9; } }),
  cycle() {
    const promise = Promise.resolve().then(() => promise);
    return promise;
  },
  finally: () => Promise.reject(10).finally(() => 0),
  finallyWaits: () => Promise.resolve(10).finally(async () => await 0),
  finallyThrows: () => Promise.resolve(0).finally(() => Promise.reject('late')),
  finallyOwnThen() {
    const result = Promise.resolve();
    result.then = (repeat, absent) => (console.log(repeat.length, absent), repeat());
    return Promise.resolve(10).finally(() => result);
  },
  executorThrows: () => new Promise((resolve) => { throw typeof resolve; }),
  executorRest: () => new Promise((...functions) => functions[1](functions.length)),
  allSettled: () => Promise.allSettled([1, Promise.reject(2), { then: (_, no) => no(3) }]).then(JSON.stringify),
  subclass() {
    class Logged extends Promise {
      constructor(executor) {
        console.log('construct');
        super(executor);
      }
    }
    return (async () => await Logged.resolve(11).then((value) => value))();
  },
  ownThen() {
    const promise = Promise.resolve(12);
    promise.then = (resolve) => resolve('own');
    return (async () => [await promise, await (async () => promise)()])();
  },
  constructorGetter() {
    const promise = Promise.resolve(13);
    Object.defineProperty(promise, 'constructor', { get: () => (console.log('get'), Promise) });
    return (async () => (await promise, promise))();
  },
  species() {
    const original = Object.getOwnPropertyDescriptor(Promise, Symbol.species);
    Object.defineProperty(Promise, Symbol.species, { get: () => (console.log('species'), Promise) });
    const promise = Promise.resolve(14).then();
    Object.defineProperty(Promise, Symbol.species, original);
    return promise;
  },
  all: () => Promise.all([1, Promise.resolve(2), { then: (resolve) => resolve(3) }]),
  allEmpty: () => Promise.all([]),
  allRejects: () => Promise.all([new Promise(() => {}), Promise.reject(15), Promise.reject(0)]),
  async generator() {
    async function* numbers() {
      try {
        yield 1;
        yield await Promise.resolve(2);
        yield 0;
      } finally {
        await 0;
      }
    }
    const iterator = numbers();
    const steps = [iterator.next(), iterator.next(), iterator.return(3), iterator.next()];
    return JSON.stringify(await Promise.all(steps));
  },
  generatorWrongThis: () => (async function* () {})().next.call({}).catch((error) => error.name),
  async forAwait() {
    let sum = 0;
    for await (const value of [1, Promise.resolve(2)]) sum += value;
    return sum;
  },
};

(async () => {
  for (const [name, start] of Object.entries(cases)) {
    let ticks = 0;
    let clock = Promise.resolve();
    for (let i = 0; i < 30; i++) clock = clock.then(() => ticks++);
    start().then(
      (value) => console.log(name, 'fulfilled', value, 'at', ticks),
      (reason) => console.log(name, 'rejected', reason, 'at', ticks),
    );
    await clock;
  }
})();
