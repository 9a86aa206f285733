const show = (object) => JSON.stringify([Object.getOwnPropertyDescriptors(object), object.inherited]);
const sources = [
  { a: 1, b: 2, c: 3 },
  { 0: 'element', a: 1 },
  { get a() { return 'got'; } },
  Object.freeze({ a: 1 }),
  Object.defineProperty({ a: 1 }, 'hidden', { value: 2 }),
  Object.assign(Object.create({ inherited: true }), { a: 1 }),
];
for (const source of sources) {
  const copy = { ...source, last: true };
  const { ...rest } = source;
  rest.a = 'changed';
  console.log(show(copy), show(rest), show({ first: 0, ...source }), source.a);
}

class Fields {
  absent;
  none = null;
  yes = true;
  no = !true;
  zero = 0;
  negativeZero = -0;
  small = -5;
  sum = 1 + 1;
  kind = typeof 1;
  nothing = void 1;
  #count = 1;
  bump() {
    const self = this;
    return [this.#count++, (this.#count += 2), self.small--, (self['small'] *= 2), ++this['zero']];
  }
}
console.log(show(new Fields()), 1 / new Fields().negativeZero, new Fields().bump());
