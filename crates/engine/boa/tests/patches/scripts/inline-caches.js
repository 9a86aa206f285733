'use strict';
// Warms `site`, makes `change`, and logs what the site gives from then on.
function after(name, site, change = () => {}) {
  const attempt = () => { try { return site(); } catch (error) { return error.name; } };
  const before = [attempt(), attempt()];
  change();
  console.log(name, before, attempt(), attempt());
}
const large = (object) => { for (let i = 0; i < 1100; i++) object[`k${i}`] = i; return object; };
for (const make of [(object) => object, large]) {
  const lazy = make({ get x() { Object.defineProperty(this, 'x', { value: [7] }); return [7]; } });
  after('lazy getter', () => lazy.x);
  const inherited = make(Object.create({ get x() { Object.defineProperty(this, 'x', { value: 2 }); return 1; } }));
  after('lazy inherited getter', () => inherited.x);
  const once = make({ set x(value) { Object.defineProperty(this, 'x', { value: Object, writable: true }); } });
  after('lazy setter', () => { once.x = 1; return typeof once.x; });
  const parent = make({ a: 1, b: 2, c: 3 }), child = Object.create(parent);
  after('earlier one deleted', () => child.c, () => delete parent.a);
  after('deleted', () => child.b, () => delete parent.b);
  after('made a getter', () => child.c, () => Object.defineProperty(parent, 'c', { get: () => 9 }));
  const shadowing = make(Object.create({ x: 1 }));
  after('shadowed', () => shadowing.x, () => { shadowing.x = 2; });
  const frozen = make({ x: 0 });
  after('frozen', () => ++frozen.x, () => Object.freeze(frozen));
  const accessor = make({ get x() { return 1; }, set x(value) {} });
  after('setter removed', () => (accessor.x = 1), () => Object.defineProperty(accessor, 'x', { set: undefined }));
}
Object.defineProperty(globalThis, 'lazyGlobal', {
  configurable: true,
  get() { Object.defineProperty(globalThis, 'lazyGlobal', { value: [1] }); return [1]; },
});
after('lazy global', () => lazyGlobal, () => delete globalThis.lazyGlobal);
Object.prototype.inheritedGlobal = 1;
after('global shadowed', () => inheritedGlobal, () => { globalThis.inheritedGlobal = 2; });
delete Object.prototype.inheritedGlobal;
let target = {};
after('proxy', () => typeof target.toString, () => { target = new Proxy({}, { get: () => 1 }); });
after('array length', () => { const array = [1, 2, 3]; array.length = 1; return Object.keys(array); });

const hidden = { a: 1, b: 2, c: 3, d: 4 };
Object.defineProperty(hidden, 'a', { enumerable: false });
Object.defineProperty(hidden, 'c', { writable: false });
delete hidden.b;
console.log(JSON.stringify(Object.getOwnPropertyDescriptors(hidden)));
