console.log((25).toExponential(0), (1.25).toExponential(1), (-2.5).toExponential(0), (9.5).toExponential(0));
console.log((2.5).toPrecision(1), (0.125).toPrecision(2), (1e-200).toPrecision(3), (5e-324).toPrecision(30));
console.log((0).toExponential(2), (-0).toPrecision(3), (1e21).toPrecision(22), (1e-7).toPrecision(2), (1e-6).toPrecision(2));
console.log((0.5).toFixed(0), (2.5).toFixed(0), (-1.5).toFixed(0), (1.005).toFixed(2), (-1e-9).toFixed(2), (1e21).toFixed(2));
console.log(parseInt('99999999999999999'), parseInt('1234567890123456789'), parseInt('9'.repeat(400)), parseInt('0'.repeat(2000) + '7'.repeat(30)));
for (const text of ['0x+1', '0b-1', '0x', '-0x1', ' 0X1f ', '0o78', '+inf', '-INFINITY', '-Infinity', '+Infinity', 'nan', '1e', '1_0', '0x20000000000001000001']) {
  console.log(text, Number(text), -text);
}

const digits = (count, radix) => Array.from({ length: count }, () => random(radix).toString(radix)).join('');
for (let i = 0; i < 1500; i++) {
  // A few binary places make a number that is often exactly half way.
  const short = (random(20000) - 10000) / 2 ** random(12);
  const number = random(3) ? short : Number(`${digits(17, 10)}e${random(620) - 335}`);
  const places = random(8) ? random(9) : random(100);
  note([number.toExponential(places), number.toExponential(), number.toPrecision(places + 1), number.toFixed(places)]);
  const radix = [2, 8, 10, 16, 32][random(5)];
  note([parseInt(digits(1 + random(70), radix), radix), Number(`0x${digits(1 + random(30), 16)}`)]);
  if (i % 300 === 299) console.log(digest);
}
