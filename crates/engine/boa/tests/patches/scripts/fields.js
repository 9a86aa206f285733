const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
class A { m() { return 'instance'; } get v() { return this.own; } static m() { return 'static'; } }
class B extends A {
  own = 1; a = super.v; b = () => super.m(); #c = super.m(); ['d'] = eval('super.m()'); e = (super.set = 2);
  static f = super.m(); static #g = () => super.m();
  static #h() { return super.m(); } get #i() { return super.m(); } #j() { return super.m(); } static get #k() { return super.m(); }
  all() { return [this.a, this.b(), this.#c, this.d, this.set, B.f, B.#g(), B.#h(), this.#i, this.#j(), B.#k]; }
}
show(() => new B().all());
show(() => new class { a = super.toString === Object.prototype.toString; }().a);
show(() => { const log = []; (class { static [{ toString: () => (log.push('key'), 'a') }] = log.push('value'); }); return log; });
show(() => Object.values({ ['b']: class {}, ['c']: class { static name = 'own'; } }).map((c) => typeof c.name + c.name.length));
