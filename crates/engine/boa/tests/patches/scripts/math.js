const draw = () => (random(20000) - 6000) / [1e4, 1e3, 50][random(3)];
for (const name of ['acos', 'acosh', 'asin', 'atan', 'atan2', 'atanh', 'exp', 'expm1', 'log2', 'tan', 'hypot']) {
  for (let i = 0; i < 100; i++) note(Math[name](...Array.from({ length: 2 + random(4) }, draw)));
  console.log(name, digest);
}
console.log(Math.acosh(1.00000143), Math.atanh(-0.999998), Math.acosh(1e300), Math.asinh(-1e300), Math.acosh(-1e9));
console.log([[], [-0], [-3], [0, NaN], [NaN, -Infinity], [1, NaN], [1e300, 1e300], [5e-324, 0]].map((sides) => Math.hypot(...sides)));
console.log(Math.exp(1) === Math.E, Math.log(Math.E), Math.log(10) === Math.LN10, Math.cosh(1), Math.sinh(1), Math.sin(Math.PI));
