const os = require('os');

const keys = Object.keys(Navigator.prototype).filter((key) => key !== 'locks');
console.log(navigator, String(navigator), navigator.userAgent, keys);
console.log(navigator.hardwareConcurrency === os.availableParallelism());
console.log(navigator.language === navigator.languages[0], Object.isFrozen(navigator.languages));
console.log(/^(Linux \w+|MacIntel)$/.test(navigator.platform));
try {
  new Navigator();
} catch (error) {
  console.log(error.code);
}
