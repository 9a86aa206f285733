const vm = require('node:vm');

const show = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error instanceof Error);
  }
};
const sandbox = vm.createContext({ count: 1, log: console.log, later: (work) => setTimeout(work) });
const inside = (code) => vm.runInContext(code, sandbox);

show(() => inside('var declared, given = 2; let own = 3; function f() {} count += own; loose = typeof process'));
show(() => sandbox);
show(() => inside('[own, delete given, delete loose, typeof declared, "Array" in this, this === globalThis]'));
try {
  inside('let own');
} catch (error) {
  console.log(error.name);
}
show(() => inside('"use strict"; undeclared = 1'));
show(() => [inside('[]') instanceof Array, Array.isArray(inside('[]')), inside('Symbol.iterator') === Symbol.iterator]);
show(() => [inside('new Map([[1, /a/]])'), inside('({ date: new Date(0), bytes: new Uint8Array(1) })')]);
show(() => inside('Array.prototype.extra = 1; [].extra') + ' ' + [].extra);
show(() => inside('console.log("unseen"); null.x'));
show(() => inside('Object.defineProperty(this, "fixed", { value: 1 }); fixed = 2; undefined = 3; [fixed, undefined]'));
show(() => inside('Object.defineProperty(this, "Date", { value: 7 }); Date') + sandbox.Date);
show(() => inside('const heir = Object.create(this); heir.count = 0; count'));
sandbox.self = sandbox;
show(() => inside('self === this'));
show(() => [vm.isContext(sandbox), vm.isContext({})]);
show(() => vm.runInContext('', {}));
show(() => vm.runInNewContext('eval("1")', {}, { contextCodeGeneration: { strings: false } }));

const plain = vm.createContext(vm.constants.DONT_CONTEXTIFY);
show(() => [vm.runInContext('var a = 1; Object.freeze(globalThis)', plain) === plain, plain.a]);

inside('import("fs")').catch((error) => console.log(error.code));
inside('later(async () => { await 0; log(count, typeof Promise.resolve().then); Promise.reject(new Error("lost")) })');
process.on('unhandledRejection', (error) => console.log(error.message, require('fs').existsSync('.')));
