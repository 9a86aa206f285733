// The frames of `run` that lie in this file or in built-ins, outside `trace` itself.
function trace(run) {
  try { run(); } catch (error) { console.log(error.stack.split(/\n +at trace /)[0]); }
}
function fail() { throw new Error('boom'); }
trace(fail);
trace(() => [1].map(fail));
trace(() => { const user = undefined; return user.name; });
trace(() => { const user = null; user['name'] = 1; });
trace(() => { const api = {}; api.fetch(1, 2); });
trace(() => { const api = { fail }; api['fail'](); });
trace(() => { const api = { fail }; api?.fail(); });
trace(() => 1 + missing);
trace(() => 1n + 1);
trace(() => String(fail(), 1));
trace(() => fail`x`);
trace(() => { for (const x of 1); });
class Queue {
  constructor(now) { if (now) fail(); }
  push() { fail(); }
  static create() { return new Queue(true); }
}
class Child extends Queue {
  constructor() { super(true); }
}
trace(() => new Queue().push());
trace(() => Queue.create());
trace(() => new Child());
function Old() {}
Old.prototype.run = function () { fail(); };
trace(() => new Old().run());
trace(() => { const api = {}; api.run = () => fail(); api.run(); });
trace(() => fail.call({}));
trace(() => new Set([1]).forEach(function () { fail(); }));

class Custom extends Error {
  constructor() { super('own'); this.name = 'Custom'; }
}
trace(() => { throw new Custom(); });
function helper(target) { Error.captureStackTrace(target, helper); return target; }
trace(function user() { throw helper({ name: 'Plain', message: 'object' }); });
trace(function user() { throw helper(new RangeError('again')); });

const error = new AggregateError([], 'x', { cause: 1 });
console.log(Reflect.ownKeys(error), Object.keys(error), 'stack' in Error.prototype);
error.stack = 'set';
console.log(error.stack, Object.create(error).stack, Object.keys(error));
Error.stackTraceLimit = 0;
console.log(new Error('none').stack);
Error.stackTraceLimit = undefined;
console.log(new Error('none').stack);
Error.stackTraceLimit = 2;
Error.prepareStackTrace = (error, sites) => sites;
try { new Queue().push(); } catch ({ stack }) {
  for (const site of stack) {
    console.log(site, site.getFileName(), site.getLineNumber(), site.getColumnNumber(), site.getFunctionName());
    console.log(site.getTypeName(), site.isToplevel(), site.isConstructor(), site.isEval());
  }
}

Error.prepareStackTrace = undefined;
Error.stackTraceLimit = 10;
async function inner() { await 0; fail(); }
const service = { async middle() { await inner().then(() => {}); } };
(async function outer() {
  try { await service.middle(); } catch (error) { console.log(error.stack.replace(/\n.*node:.*/, '')); }
})();
