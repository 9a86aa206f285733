const attempt = (run) => { try { return String(run()); } catch (error) { return error.name; } };
function Plain(a, b) { var unset, set = a; this.sum = `${set}${b}${unset}`; }
function Returns(value) { return value; }
function Target() { this.is = (() => new.target)() === Target; }
class Base { constructor(a) { this.a = a; } get twice() { return this.a * 2; } add(b) { return this.a + b; } }
class Derived extends Base { constructor(a, result) { super(a); return result; } add(b) { return super.add(b) + super.twice; } }
class Early extends Base { constructor() { return; } }
class Fields { #own = 1; shown = this.#own; }
function sloppy(a, b, c) { return [typeof this, a, b, c]; }
function captures(a, b) { var c; return () => [a, b, c]; }
function loops(n) { var seen = []; while (n--) { var last; seen.push(last); last = n; } return seen; }
const depth = (n) => (n ? depth(n - 1) + 1 : 0), tail = (n) => (n ? tail(n - 1) : 'end'), endless = () => endless();
const proxied = Object.create(new Proxy({}, { getPrototypeOf: () => Base.prototype }));
for (let round = 0; round < 3; round++) {
  if (round === 2) Returns.prototype = 1;
  console.log([
    () => new Plain(1).sum, () => new Returns(1) instanceof Object, () => new Returns([7]), () => new Target().is, () => Base(1),
    () => new Derived(2).add(1), () => new Derived(2, [3]), () => new Derived(2, 3), () => new Early(), () => new Fields().shown,
    () => new depth(0), () => new (async function () {})(), () => sloppy(1), () => sloppy.call('text', 1, 2, 3, 4), () => captures(1)(),
    () => loops(2), () => depth(3000), () => tail(3000), endless, () => proxied instanceof Base, () => 1 instanceof Base,
    () => ({}) instanceof Returns, () => new Derived() instanceof Base, () => [] instanceof Base, () => [] instanceof {},
    () => 1 instanceof class { static [Symbol.hasInstance] = () => true; }, () => typeof missing + typeof Math, () => 'a' in 1,
  ].map(attempt).join(' '));
  console.log([0, -0, 1, -(2 ** 31), 2 ** 31 - 1, 0.5, NaN, '2', null].map((n) => { let up = n; up++; return [1 / -n, ~n, +n, up, n == 1, typeof n === 'boolean']; }).join(' '));
}
