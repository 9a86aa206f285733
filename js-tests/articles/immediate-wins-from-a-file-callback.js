// The check phase follows the poll phase, whether or not the file could be read.
const { readFile } = require('node:fs');

readFile('no-such-file.txt', (error) => {
  console.log('file callback:', error.code);
  setTimeout(console.log, 0, 'timeout');
  setImmediate(console.log, 'immediate');
});
