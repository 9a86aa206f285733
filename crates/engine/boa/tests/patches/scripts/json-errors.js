const attempt = (action) => {
  try {
    console.log("returned", action());
  } catch (error) {
    console.log(error.name, JSON.stringify(error.message));
  }
};
const invalid = [
  '', ' ', '{', '[', '[1', '[1,', '[1,]', '[1 2]', '{"a"', '{"a" 1}', '{"a":', '{"a":1',
  '{"a":1,', '{"a":1,}', '{a:1}', '{"a":1 "b"}', '{"a":1,"b" 2}', '{"a":1,"b"', '{"a":1,2}',
  '"abc', '"a\nb"', '"\\x"', '"\\u12g4"', '"\\u12', '"\\', '"\\€"', '-', '-a', '01', '-01', '1.',
  '1.e', '1e', '1e+', '1 2', '1 x', '1"a"', 'tru', 'trux', 'tr"a"', 'tr1', 'nul l', 'undefined',
  'NaN', 'Infinity', '[object Object]', 'abc', '{"a":x}', '\n\n {\r\n"a":1,\r x}',
  '[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,x,2,3,4,5,6,7,8,9,10,11]',
  'x1234567890123456789012345678901234567890123',
  '[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,x]', '[x,34567890123456789',
  '[x,345678901234567890', '[1,2,3,4,x,1,2,3,4,5,6,7,8,9', '[1,2,3,44,x,1,2,3,4,5,6,7,8,9',
  '[1,2,3,4,5,6,7,8,x,12345678', '[1,2,3,4,5,6,7,8,x,123456789', '\ufeff{}', "'a'", '{,}', '[,]',
  '+1', '.5', '{"a":1]', '[1}',
];
for (const text of invalid) attempt(() => JSON.parse(text));

class Node {}
for (const depth of [0, 1, 2, 5]) {
  const first = { list: [] };
  let last = first.list;
  for (let i = 0; i < depth; i++) last = last[i] = new Node();
  last[depth ? "back" : 0] = first;
  attempt(() => JSON.stringify({ first }));
}
attempt(() => JSON.stringify([1n]));
attempt(() => JSON.rawJSON("1 "));
for (const back of [0, 31, 32, 33, 50]) {
  const chain = Array.from({ length: 60 }, () => ({}));
  chain.forEach((link, index) => (link[`k${index}`] = chain[index + 1] ?? chain[back]));
  try { JSON.stringify(chain[0]); } catch (error) { console.log(error.message); }
}
{
  const shared = [];
  let deep = [shared, shared];
  for (let depth = 0; depth < 40; depth++) deep = [shared, deep];
  console.log(JSON.stringify(deep));
}
