// A var that eval declares belongs to that call of the function alone.
function make(code) {
  eval(code);
  return { read: () => shared, write: (value) => { shared = value; } };
}
var shared = 'outer';
const plain = make(''), declared = make('var shared = "inner"');
console.log(plain.read(), declared.read());
plain.write('changed');
console.log(plain.read(), declared.read(), shared);
