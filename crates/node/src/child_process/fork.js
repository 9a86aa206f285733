'use strict';

const process = require('process');
const { pathOf, refuseNul } = require('internal/child_process/options');
const { expand } = require('internal/child_process/stdio');
const { coded } = require('internal/errors');
const { checkList, checkObject } = require('internal/validate');

const CODE_FLAGS = ['-e', '--eval', '-p', '--print', '-pe'];

/** This process's own flags, less its code, which the child would run in place of its module. */
const ownFlags = () =>
  process.execArgv.filter((flag, at, all) => ![flag.split('=')[0], all[at - 1]].some((it) => CODE_FLAGS.includes(it)));

/** @type {(modulePath: any, args?: any, options?: any) => any} */
function fork(modulePath, args, options) {
  const path = pathOf(modulePath, 'modulePath');
  if (typeof (args ??= []) === 'object' && !Array.isArray(args)) [args, options] = [[], args];
  checkList(args, 'args');
  if (options != null) checkObject(options, 'options');
  options = { __proto__: null, ...options, shell: false };
  const [execPath, flags] = [options.execPath || process.execPath, options.execArgv ?? ownFlags()];
  refuseNul(execPath, 'options.execPath');
  checkList(flags, 'options.execArgv');
  if (!Array.isArray(options.stdio)) {
    options.stdio = [...expand(options.stdio || (options.silent ? 'pipe' : 'inherit')), 'ipc'];
  } else if (!options.stdio.includes('ipc')) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw coded(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', message);
  }
  // A bare `test` or `trace` would be one of jsrun's commands.
  const script = /^\w+$/.test(path) ? `./${path}` : path;
  return require('internal/child_process/child').spawn(execPath, [...flags, script, ...args], options);
}

module.exports = { fork };
