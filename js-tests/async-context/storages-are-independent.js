const { AsyncLocalStorage } = require('node:async_hooks');
const [a, b] = [new AsyncLocalStorage(), new AsyncLocalStorage()];
const show = () => console.log(a.getStore(), b.getStore());
a.run(1, () => {
  a.enterWith(2);
  b.enterWith(3);
  show();
});
show();
a.run(4, () => b.disable());
show();
const scope = a.withScope(5);
show();
scope.dispose();
show();
