function sloppy(...rest) {
  return [typeof this, this === globalThis, rest];
}
function strict(a, b) {
  'use strict';
  return [typeof this, a, b, arguments.length];
}
for (const f of [sloppy, strict, sloppy.bind(1, 2)]) {
  console.log(f.call(), f.call(1), f.call(null, 2, 3, 4, 5, 6, 7, 8, 9, 10));
  console.log(f.apply(), f.apply('a', null), f.apply(1, [2, 3]), f.apply(1, { length: 1, 0: 'x' }));
  console.log(f.call.call(f, 1, 2), f.apply.call(f, 1, [2]), f.call.apply(f, [1, 2]));
}
console.log(Math.max(1, 2, 3, 4, 5, 6), Math.max(1, 2, 3, 4, 5, 6, 7), Math.max());
try {
  sloppy.apply(null, { get length() { throw 'from the list'; } });
} catch (error) {
  console.log(error);
}

class Base { constructor(x) { this.x = x; } }
class Heir extends Base { y = 2; }
const Named = function self() { this.same = self === Named; };
for (const wrap of [(f) => f.bind(null, 1), (f) => new Proxy(f, {})]) {
  console.log(JSON.stringify([new (wrap(Heir))(1), new (wrap(Named))()]));
}
