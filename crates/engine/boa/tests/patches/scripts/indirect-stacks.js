const header = (error) => error.stack.split('\n')[0];
class Curious extends Error {
  get message() { return typeof this.stack; }
}
console.log(header(new Curious()));
const nested = new Error('inner');
nested.message = { toString: () => typeof nested.stack };
console.log(header(nested));

function cutAt(limit) {
  const holder = {};
  Error.captureStackTrace(holder, limit);
  return holder.stack.match(/at (new )?\w+/)?.[0];
}
(function test() {
  const [proxy, bound] = [new Proxy(cutAt, {}), cutAt.bind(null)];
  console.log(proxy(cutAt), proxy(proxy), bound(cutAt), bound(bound), new Proxy(proxy, {})(cutAt));
  class Made {
    constructor() { this.place = cutAt(Made); }
  }
  console.log(new (new Proxy(Made, {}))().place);
})();

const target = function self() { return [self === target, arguments.callee === target]; };
console.log(new Proxy(target, {})(), new (new Proxy(target, {}))());
