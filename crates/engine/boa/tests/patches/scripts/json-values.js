const texts = [
  '[0, -0, 1e999, -1E-2, 999999999, 2147483648, 0.1, 12345678901234567890, true, false, null]',
  '["", "\\ud800", "\\ud83d\\ude00", "é€", "\\"\\\\\\/\\b\\f\\n\\r\\t\\u0001", "\ud800"]',
  '{"a": 1, "b": {"a": 2, "b": [{}, []]}, "a": 3, "2": 0, "1": 0, "__proto__": 4, "": 5, "\\u0062": 6}',
  ' [ {"x": 1, "y": 2}, {"x": 3}, {"y": 4, "x": 5}, {"x": 6, "y": 7, "z": "€"} ] ',
];
for (const text of texts) {
  const value = JSON.parse(text);
  console.log(JSON.stringify(value), JSON.stringify(JSON.stringify(value, null, 1)));
  const seen = [];
  JSON.parse(text, (key, member, { source }) => (seen.push(`${key}=${source}`), member));
  console.log(JSON.stringify(seen));
}
console.log(Object.is(JSON.parse("-0"), -0));

const wide = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`k${i}`, { [`j${i}`]: i }]));
console.log(JSON.stringify(JSON.parse(JSON.stringify(wide))) === JSON.stringify(wide));
let depth = 0;
for (let v = JSON.parse("[".repeat(1e5) + "]".repeat(1e5)); v; v = v[0]) depth++;
console.log(depth);

console.log(JSON.stringify(JSON.parse('{"a": 1, "b": 2, "c": 3}', function (key, value, { source }) {
  if (key === "a") this.b = 20;
  return key === "c" ? undefined : key ? `${value} from ${source}` : value;
})));
const odd = {
  get first() {
    delete this.second;
    return new Date(0);
  },
  second: 2,
  boxed: [new Number(1), new String("s"), new Boolean(false), , () => {}, Symbol(), NaN],
  skipped: undefined,
  raw: JSON.rawJSON("1e1000"),
  proxy: new Proxy([1], {}),
  named: { toJSON: (key) => key },
};
console.log(JSON.stringify(odd), JSON.stringify(undefined), JSON.stringify({ a: [] }, null, "--"));
console.log(JSON.stringify({ b: 1, a: { a: 2, c: 3 }, 1: 4 }, ["a", 1, "b", "a"]));
console.log(JSON.stringify([1, { a: 2 }], (key, value) => (typeof value === "number" ? key : value)));
