const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
const fail = () => { throw new Error('no'); };
class Outer {
  #name = 'outer';
  key() { try { (class { #name; [fail()]() {} }); } catch {} return this.#name; }
  block() { try { class Inner { #name; static { fail(); } } } catch {} return (() => this.#name)(); }
  twice() { try { (class { #name; [class { #name; static a = fail(); }]; }); } catch {} return #name in this; }
  *returned() { try { (class { #name; [yield]() {} }); } finally { console.log(this.#name); } }
}
for (const method of ['key', 'block', 'twice']) show(() => new Outer()[method]());
const generator = new Outer().returned();
generator.next();
show(() => generator.return('done').value);

class Base { 'constructor'(a) { this.a = a; } static 'constructor'() { return 'static'; } }
class Derived extends Base { "constructor"(a) { super(a + 1); } }
class Computed { ['constructor']() { return "'constructor'()"; } }
console.log(new Base(1).a, new Derived(1).a, Base.length, Base.constructor(), new Computed().constructor());
console.log(Base.prototype.constructor === Base, Derived, { 'constructor'() { return 1; } }.constructor());
for (const body of ["'constructor'() {} constructor() {}", "get 'constructor'() {}", "*'constructor'() {}"]) {
  try { eval(`(class { ${body} })`); } catch (error) { console.log(error.name); }
}
