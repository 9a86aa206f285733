const attempt = (name, run) => {
  try {
    console.log(name, run());
  } catch (error) {
    console.log(name, error.name);
  }
};
attempt('many', () => {
  let a = 1, b = 2, c = 3, d = 4;
  var e = 5;
  const bump = () => [a++, (b += 2), --c, (d ||= 0), (e *= 2), (e ??= 0)];
  return [bump(), bump(), a, b, c, d, e];
});
attempt('early read', () => {
  const read = () => late;
  read();
  let late;
});
attempt('early write', () => {
  const write = () => (late = 1);
  write();
  let late;
});
attempt('per iteration', () => {
  const reads = [];
  for (let i = 0; i < 3; i++) reads.push(() => i);
  return reads.map((read) => read());
});
attempt('with', () => {
  var x = 'outer';
  const scope = {};
  with (scope) var read = () => x, write = (value) => (x = value);
  const before = read();
  scope.x = 'inner';
  write('written');
  return [before, read(), x];
});
attempt('eval', function () {
  var x = 'outer';
  return (function () {
    const read = () => x;
    const seen = [read()];
    eval('var x = "added", y, z, w');
    seen.push(read(), delete x, read());
    return seen;
  })();
});
attempt('global', () => {
  const write = (value) => (made = value);
  write(1), write(2);
  Object.defineProperty(globalThis, 'made', { writable: false });
  write(3);
  const frozen = made;
  delete globalThis.made;
  return [frozen, typeof made];
});
attempt('strict global', () => {
  'use strict';
  missing = 1;
});
attempt('arguments', () => (function (a) { a = 2; arguments[0]++; return [a, arguments[0]]; })(1));
attempt('private', () => {
  class Outer {
    #a = 1;
    #b = 2;
    run() {
      const outer = this;
      return new (class { #a = 10; get() { return [this.#a++, this.#a, outer.#b++, outer.#b]; } })().get();
    }
  }
  return new Outer().run();
});
attempt('foreign private', () => {
  const make = () => class { #x = 1; static read(object) { return object.#x; } };
  return make().read(new (make())());
});
attempt('base changes under its key', () => {
  let a = ['old'];
  const b = ['new'], kept = a;
  const read = a[((a = b), 0)];
  a = kept;
  a.x = a = b;
  return [read, kept.x, b.x];
});
attempt('constructors', () => {
  const outer = 1;
  class Base {
    field = outer;
    later = () => this.field;
    constructor(a) {
      try { throw a; } catch (error) { this.a = error + outer; }
    }
  }
  class Named { constructor() { this.name = new.target.name; } }
  return [new Base(2).a, new Base(2).later(), new (class Heir extends Named {})().name];
});
attempt('finally', () => {
  const log = [];
  const run = () => {
    for (const x of [1]) try { return x; } finally { log.push(String(2)); }
  };
  return [run(), log];
});
