// What a parent hears when its worker throws, exits, stalls or outgrows its heap.
const { Worker } = require('worker_threads');

const describe = (error) => (error instanceof Error
  ? [error.constructor.name, error.name, error.message, { ...error }, error.cause?.message]
  : error);

(async () => {
  for (const [code, options] of [
    ['class Late extends RangeError {}; throw Object.assign(new Late("a", { cause: Error("b") }), { code: "C", f() {} })'],
    ['throw 1'],
    ['throw { method() {} }'],
    ['throw Symbol("s")'],
    ['Promise.reject(new TypeError("unhandled"))'],
    ['setTimeout(() => { throw new Error("later") }, 5); setTimeout(() => {}, 1e6)'],
    ['process.on("uncaughtException", () => {}); throw new Error("handled")'],
    ['process.on("uncaughtException", () => { throw new Error("second") }); throw new Error("first")'],
    ['process.on("exit", () => { process.exitCode = 9 }); throw new Error("recoded")'],
    ['setInterval(() => process.exit(3), 1)'],
    ['new (require("worker_threads").Worker)("throw new URIError(\'inner\')", { eval: true })'],
    ['const all = []; for (;;) all.push({ all })', { resourceLimits: { maxOldGenerationSizeMb: 16 } }],
  ]) {
    const worker = new Worker(code, { eval: true, ...options });
    worker.on('error', (error) => console.log(describe(error)));
    console.log('exit', await new Promise((resolve) => worker.on('exit', resolve)));
  }
  const missing = new Worker('./no-such-file.js');
  missing.on('error', (error) => console.log(error.code)).on('exit', console.log);
})();
