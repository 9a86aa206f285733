const show = (it) => Reflect.ownKeys(it).map((key) => `${String(key)}=${String(it[key])}`).join();
const dictionary = () => { const it = {}; for (let i = 0; i < 1100; i++) it[`k${i}`] = i; for (let i = 3; i < 1098; i++) delete it[`k${i}`]; return it; };
const makers = [
  () => ({ a: 1, b: 2, c: 3, d: 4, e: 5 }), () => ({ [Symbol('s')]: 0, b: 1, 1: 2 }), dictionary, () => 'ab', () => [1, , 2],
  () => Object.defineProperty({ a: 1, b: 2 }, 'a', { enumerable: false }),
  () => ({ get a() { delete this.b; this.c = 'new'; this.z = 0; return 1; }, b: 2, c: 3 }),
  () => Object.defineProperty({ get a() { Object.defineProperty(this, 'b', { enumerable: true }); return 1; } }, 'b', { value: 2, configurable: true }),
  () => new Proxy({ a: 1, b: 2 }, { get: (_, key) => key }), () => Object.assign(Object.create(null), { b: 1, a: 2 }),
];
for (const make of [...makers, ...makers]) {
  const { b, ...rest } = make(), source = make(), keys = [];
  const meddler = { set a(value) { if (typeof source === 'object') source.b = 'changed', delete source.c; } };
  for (const key in make()) keys.push(key);
  console.log(show({ z: 1, ...make() }), show(rest), show(Object.assign(meddler, source)), keys, Object.entries(make()));
}
try { Object.assign(Object.freeze({ a: 1 }), { a: 2 }); } catch (error) { console.log(error.name); }
