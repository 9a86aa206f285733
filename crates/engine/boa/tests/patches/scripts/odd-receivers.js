class Frozen {
  constructor() { Object.freeze(this); }
}
class Private extends Frozen {
  #field = 1;
  #method() { return ++this.#field; }
  get #accessor() { return this.#method(); }
  read() { return this.#accessor; }
}
console.log(new Private().read(), new Private().read());

// An argument or a getter lengthens the array after the method has read its length.
const growing = (array, result) => ({ valueOf() { array.push(8, 9); return result; } });
for (const change of [
  (array) => array.splice(1, growing(array, 0), 2),
  (array) => array.splice(growing(array, 0), 1),
  (array) => array.splice(0, growing(array, 2), 5, 6),
  (array) => {
    Object.defineProperty(array, 1, { get: () => +growing(array, 7), set() {}, configurable: true });
    array.shift();
  },
]) {
  const array = [1, 1];
  change(array);
  console.log(array.length, Object.keys(array), array[3]);
}

for (const method of ['slice', 'splice', 'concat']) {
  const array = [1, 2];
  array.constructor = { [Symbol.species]: function () { return [5, 6, 7, 8, 9]; } };
  const result = array[method](0);
  console.log(method, result, Object.keys(result));
}

console.log(Object.keys(Object.getOwnPropertyDescriptor(Map.prototype, 'size')));
console.log([function* () {}, async function* () {}].map((f) => Object.getPrototypeOf(f.constructor) === Function));
