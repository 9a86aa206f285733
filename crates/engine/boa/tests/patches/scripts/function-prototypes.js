// A function's `prototype` is built on first use, whatever that use is and whatever caches are warm.
const make = () => function () { 'use strict'; };
const isOwn = (f) => f.prototype.constructor === f && Object.getPrototypeOf(f.prototype) === Object.prototype;
const uses = {
  read: isOwn,
  same: (f) => f.prototype === f.prototype && f.prototype !== make().prototype,
  construct: (f) => new f() instanceof f,
  test: (f) => ({}) instanceof f,
  assign: (f) => ((f.prototype = 1), f.prototype),
  extended: (f) => ((f.extra = 1), isOwn(f)),
  shrunk: (f) => (delete f.name, isOwn(f)),
  moved: (f) => isOwn(Object.setPrototypeOf(f, null)),
  frozen: (f) => isOwn(Object.freeze(f)),
  inherited: (f) => Object.create(f).prototype.constructor === f,
  proxied: (f) => new Proxy(f, {}).prototype.constructor === f,
  described: (f) => Object.getOwnPropertyDescriptors(f).prototype.value === f.prototype,
  listed: (f) => Reflect.ownKeys(f),
  subclassed: (f) => new (class extends f {})() instanceof f,
};
for (const [name, use] of Object.entries(uses)) console.log(name, use(make()), use(make()), use(make()));
