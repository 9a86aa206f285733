const define = (key, descriptor) => Object.defineProperty(function f(a, b) { return [this, a, b]; }, key, descriptor);
for (const target of [
  function f(a, b) { return [this, a, b]; }, Math.max, async function g(a) {}, define('length', { value: -3 }), define('length', { value: 2.5 }),
  define('name', { value: 7 }), define('name', { value: 'π' }), define('name', { get: () => 'got' }), define('name', { value: 'x' }).bind(0, 1),
  Object.setPrototypeOf(() => 1, { bind: Function.prototype.bind }), new Proxy((a) => a, {}),
]) {
  for (const list of [[], ['t'], ['t', 1], ['t', 1, 2, 3]]) {
    const bound = target.bind(...list), result = bound(9);
    const { writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(bound, 'name');
    console.log(bound.name, bound.length, Reflect.ownKeys(bound), writable, enumerable, configurable,
      Object.getPrototypeOf(bound) === Object.getPrototypeOf(target), Array.isArray(result) ? result.slice(1) : typeof result);
  }
}
class Point { constructor(x, y) { this.sum = x + y; } }
console.log(new (Point.bind(null, 1))(2).sum, new Point() instanceof Point.bind(null));
