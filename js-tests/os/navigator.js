const os = require('os');

console.log(navigator, String(navigator), navigator.userAgent, Object.keys(Navigator.prototype));
console.log(navigator.hardwareConcurrency === os.availableParallelism());
console.log(navigator.language === navigator.languages[0], Object.isFrozen(navigator.languages));
console.log(/^(Linux \w+|MacIntel)$/.test(navigator.platform));
try {
  new Navigator();
} catch (error) {
  console.log(error.code);
}
