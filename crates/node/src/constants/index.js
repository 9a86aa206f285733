'use strict';
// node:constants, the old home of the constants of fs and os.

const { errno, signals } = require('os').constants;

module.exports = Object.freeze({ ...errno, ...signals, ...require('fs').constants });
