const fs = require('fs');
fs.stat('.', () => console.log('stat'));
fs.access('.', () => console.log('access'));
setTimeout(() => fs.stat('.', () => console.log('late stat')), 1);
setTimeout(() => console.log('timeout'), 4);
