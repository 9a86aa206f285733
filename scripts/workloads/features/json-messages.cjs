// Many small messages and one large document, written and read back.
const message = (id) => ({ id, name: `job ${id}`, tags: ['a', 'b'], delay: id / 7, done: false });
let sum = 0;
for (let i = 0; i < 1e5; i++) sum += JSON.parse(JSON.stringify(message(i))).id;
const all = JSON.stringify(Array.from({ length: 1e5 }, (_, id) => message(id)), null, 2);
console.log(sum, JSON.parse(all).length);
