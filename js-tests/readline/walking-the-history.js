const readline = require('readline');
const { PassThrough } = require('stream');

let seed = 1;
const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];

for (const removeHistoryDuplicates of [false, true]) {
  for (const historySize of [0, 1, 4]) {
    const reader = readline.createInterface({
      input: new PassThrough(), terminal: true, historySize, removeHistoryDuplicates,
    });
    const seen = [];
    for (let round = 0; round < 60; round++) {
      const name = pick(['a', 'b', 'return', 'return', 'up', 'up', 'up', 'down', 'down']);
      reader.write(name.length === 1 ? name : undefined, { name });
      seen.push(`${reader.line}@${reader.historyIndex}`);
    }
    console.log(seen.join(' '), reader.history);
    reader.close();
  }
}
