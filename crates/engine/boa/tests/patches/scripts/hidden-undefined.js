console.log(undefined, void 0, void console.log('effect'), ((undefined) => undefined)(1));
with ({ undefined: 2 }) console.log(undefined, (() => undefined)(), eval('undefined'), new (class { field = undefined; })().field);
(function () { const read = () => undefined; console.log(read()); eval('var undefined = 3'); console.log(undefined, read()); })();
(function (a = eval('var undefined = 4'), b = () => undefined) { console.log(b()); })();
(0, eval)('var undefined = 5');
console.log(undefined);
