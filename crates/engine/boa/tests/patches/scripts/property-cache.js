// Each access runs before and after a change that a cache could miss.
const read = (object) => [object.x, object['x'], Reflect.get(object, 'x')].join();
const write = (object, value) => ((object.x = value), Object.hasOwn(object, 'x'));
const chain = () => {
  const top = { x: 'top' };
  const middle = Object.create(top);
  return [top, middle, Object.create(Object.create(middle))];
};
const changes = {
  assign: (top) => (top.x = 'new'),
  shadow: (top, middle) => (middle.x = 'middle'),
  delete: (top) => delete top.x,
  getter: (top) => Object.defineProperty(top, 'x', { get: () => 'getter' }),
  setter: (top, middle) => Object.defineProperty(middle, 'x', { set() {} }),
  freeze: (top) => Object.freeze(top),
  relink: (top, middle) => Object.setPrototypeOf(middle, { y: 0, x: 'other' }),
  proxy: (top, middle) => Object.setPrototypeOf(middle, new Proxy({}, { get: () => 'trap' })),
  seal: (top, middle, object) => Object.preventExtensions(object),
};
for (const [name, change] of Object.entries(changes)) {
  const [top, middle, object] = chain();
  const before = [read(object), write(Object.create(Object.getPrototypeOf(object)), 1)];
  change(top, middle, object);
  console.log(name, before, read(object), write(object, 2), read(object));
}

const plain = {};
console.log(read(plain), Promise.resolve(plain) instanceof Promise);
Object.prototype.x = 'everywhere';
console.log(read(plain));
delete Object.prototype.x;
console.log(read(plain));

const shapes = Array.from({ length: 3000 }, (_, i) => ({ ['key' + i]: 0, x: i }));
for (const object of shapes) object.y = object.x;
console.log(shapes.reduce((sum, object) => sum + object.x + object.y, 0));

const setLength = (object) => ((object.length = 1), Object.keys(object).join());
const fake = Object.create(Array.prototype, { length: { value: 2, writable: true } });
console.log(setLength(fake), setLength([1, 2]), setLength([1, 2, 3]));

const setNaN = (object) => ((object.NaN = 1), object.NaN);
console.log(setNaN(Object.create(Uint8Array.prototype)), setNaN(new Uint8Array(1)));
