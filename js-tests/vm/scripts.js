const vm = require('node:vm');

const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error;
  }
};
const script = new vm.Script('let once = 1; ++count\n//# sourceMappingURL=a.map');
const boxes = [{ count: 1 }, { count: 5 }];
console.log(boxes.map((box) => script.runInNewContext(box)), boxes, script.sourceMapURL);
globalThis.count = 0;
console.log(script.runInThisContext(), vm.runInThisContext('once + typeof require'), failure(() => script.runInThisContext()).name);

console.log(failure(() => new vm.Script('\nlet x = ;', 'given.js')).stack.split('\n').slice(0, 5));
console.log(failure(() => vm.runInThisContext('throw new Error("no")')).stack.split('\n').slice(0, 2));
const place = (code, options) => /shifted:\d+:\d+/.exec(vm.runInNewContext(code, {}, { filename: 'shifted', ...options }).stack)[0];
console.log(place('new Error', { lineOffset: 10, columnOffset: 5 }), place('\n\n new Error', { lineOffset: -1, columnOffset: 5 }));

const add = vm.compileFunction('return a + b + base', ['a', 'b'], { parsingContext: vm.createContext({ base: 10 }) });
console.log(add(1, 2), String(add), failure(() => vm.compileFunction('}); (function () {')).name);

console.log(failure(() => vm.runInNewContext('try { for (;;); } finally { for (;;); }', {}, { timeout: 5 })).message);
const endless = () => vm.runInThisContext('for (;;);', { timeout: 1e6 });
console.log(failure(() => vm.runInNewContext('endless()', { endless }, { timeout: 5 })).code, vm.runInThisContext('1', { timeout: 1e6 }));
vm.runInNewContext('try { exit(3) } finally { for (;;); }', { exit: process.exit }, { timeout: 1e6 });
