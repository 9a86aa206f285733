const n = 100000;
const numbers = () => Array.from({ length: n }, (_, i) => i);

const map = new Map(numbers().entries());
let sum = 0;
for (const key of map.keys()) if (key % 2) map.delete(key);
for (let i = 0; i < 1000; i++) map.delete(map.keys().next().value);
console.log(map.size);

const stack = numbers();
while (stack.length) sum += stack[stack.length - 1], stack.length--;
const queue = new Array(n);
for (let i = n; i--; ) queue[i] = i;
for (let i = 0; i < n; i++) queue.unshift(queue.splice(0, 1)[0] + 1), (sum += queue.shift());
console.log(sum);

const dictionary = {};
for (let i = 0; i < n; i++) dictionary[`k${i}`] = i;
for (let i = 1; i < n; i++) delete dictionary[`k${i}`];
console.log(Object.keys(dictionary));

let text = "";
for (let i = 0; i < n; i++) text = `${i} ${text}` + `line number ${i}\n`;
console.log(text.length, text.split("\n").length, text.split(/\n/).length);
console.log(text.replace(/\d+/g, "").length, text.match(/line/g).length);

const absent = /#/y;
let lines = 0;
for (let at = 0; (at = text.indexOf("\n", at) + 1); lines++) {
  absent.lastIndex = at;
  if (absent.test(text) || /^#/.test(text.slice(at))) break;
}
console.log(lines);
