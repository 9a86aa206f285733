const changes = [
  (array) => array.shift(),
  (array) => array.shift(),
  (array) => array.pop(),
  (array, value) => array.unshift(value, `${value}`),
  (array, value) => array.push(value),
  (array, value) => array.splice(random(array.length + 1), random(4), ...[value, 0.5].slice(random(3))),
  (array, value) => (array[random(array.length + 3)] = value),
  (array) => delete array[random(array.length + 1)],
  (array) => (array.length = Math.max(0, array.length + random(7) - 3)),
];
for (let round = 0; round < 60; round++) {
  const array = random(2) ? new Array(random(20)) : Array.from({ length: random(8) ? random(20) : 200 }, (_, i) => i);
  // A hole shows what the prototype has there.
  if (round === 50) Array.prototype[3] = 'inherited';
  for (let i = 0; i < 30; i++) note([changes[random(changes.length)](array, i), array, Object.keys(array)]);
  if (round % 10 === 9) console.log(digest);
}
delete Array.prototype[3];
