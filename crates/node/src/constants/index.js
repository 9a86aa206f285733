'use strict';
// node:constants, the old home of the constants of fs and os.

const { errno, priority, signals } = require('os').constants;

module.exports = Object.freeze({ ...errno, ...priority, ...signals, ...require('fs').constants });
