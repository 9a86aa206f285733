'use strict';
// `fs.cp`, as steps for `inThreeForms`. Nothing is replaced until every check has passed.

const path = require('path');
const { constants } = require('fs');
const { errno } = require('os').constants;
const { coded } = require('internal/errors');
const { checkInteger, checkObject, checkType } = require('internal/validate');
const { checkPath } = require('internal/fs/native');

/** @typedef {import('./composed').Call} Call */
/** @typedef {import('./composed').Steps} Steps */
/** @typedef {import('fs').BigIntStats} Stats */

const SWITCHES = {
  dereference: false, errorOnExist: false, force: true, preserveTimestamps: false, recursive: false, verbatimSymlinks: false,
};

/** Each refusal's heading and error number, by the end of its code. */
const REFUSALS = /** @type {const} */ ({
  CP_DIR_TO_NON_DIR: ['Cannot overwrite non-directory with directory', 'EISDIR'],
  CP_NON_DIR_TO_DIR: ['Cannot overwrite directory with non-directory', 'ENOTDIR'],
  CP_EEXIST: ['Target already exists', 'EEXIST'],
  CP_EINVAL: ['Invalid src or dest', 'EINVAL'],
  CP_FIFO_PIPE: ['Cannot copy a FIFO pipe', 'EINVAL'],
  CP_SOCKET: ['Cannot copy a socket file', 'EINVAL'],
  CP_SYMLINK_TO_SUBDIRECTORY: ['Cannot overwrite symlink in subdirectory of self', 'EINVAL'],
  EISDIR: ['Path is a directory', 'EISDIR'],
});

/** @type {(inner: string, outer: string) => boolean} */
const isWithin = (inner, outer) => path.relative(outer, inner).split('/')[0] !== '..';
/** @type {(one?: Stats, other?: Stats) => boolean} */
const isSame = (one, other) => !!one && !!other && one.ino === other.ino && one.dev === other.dev;

class Copier {
  /**
   * @param {Call} call
   * @param {Record<string, any>} options
   */
  constructor(call, options) {
    this.call = call;
    this.options = options;
  }

  /**
   * @param {keyof typeof REFUSALS} kind
   * @param {string} message
   * @param {string} file
   * @param {string} [plain] What `cpSync` says instead.
   */
  refusal(kind, message, file, plain) {
    if (this.call.isSync && plain) return coded(Error, `ERR_FS_${kind}`, plain);
    const [heading, code] = REFUSALS[kind];
    const facts = { errno: errno[code], syscall: 'cp', path: file };
    const error = coded(Error, `ERR_FS_${kind}`, `${heading}: cp returned ${code} (${message}) ${file}`);
    Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
    return Object.assign(error, { info: { message, ...facts, code } }, facts);
  }

  /**
   * @param {string} file
   * @param {boolean} follows
   * @returns {Steps} Its stats, if it is there.
   */
  *find(file, follows) {
    try {
      return yield this.call(follows ? 'stat' : 'lstat', file, { bigint: true });
    } catch (/** @type {any} */ error) {
      if (error.code !== 'ENOENT') throw error;
      return undefined;
    }
  }

  /**
   * @param {string} from
   * @param {string} to
   * @returns {Steps}
   */
  *wants(from, to) {
    if (!this.options.filter) return true;
    const answer = this.options.filter(from, to);
    if (this.call.isSync && answer instanceof Promise) {
      throw require('internal/stream/errors').invalidReturn('boolean', 'filter', answer);
    }
    return yield answer;
  }

  /**
   * @param {string} from
   * @param {string} to
   * @param {boolean} isRoot
   * @returns {Steps}
   */
  *copy(from, to, isRoot) {
    const { call, options } = this;
    if (!(yield* this.wants(from, to))) return;
    /** @type {Stats} */
    const source = yield call(options.dereference ? 'stat' : 'lstat', from, { bigint: true });
    /** @type {Stats | undefined} */
    const target = yield* this.find(to, options.dereference);
    // `cpSync` also refuses two names that only lead to one file.
    const meet = target && isRoot && call.isSync && isSame(yield* this.find(from, true), yield* this.find(to, true));
    if (meet || isSame(source, target)) {
      throw this.refusal('CP_EINVAL', 'src and dest cannot be the same', to, `src and dest cannot be the same ${to}`);
    }
    if (target && source.isDirectory() !== target.isDirectory()) {
      const [old, fresh] = source.isDirectory() ? ['non-directory', 'directory'] : ['directory', 'non-directory'];
      const what = `overwrite ${old} ${to} with ${fresh} ${from}`;
      throw this.refusal(source.isDirectory() ? 'CP_DIR_TO_NON_DIR' : 'CP_NON_DIR_TO_DIR', `cannot ${what}`, to, `Cannot ${what}`);
    }
    if (source.isDirectory()) yield* this.checkFolder(from, to, isRoot);
    if (source.isFIFO() || source.isSocket()) {
      const what = `copy a ${source.isFIFO() ? 'FIFO pipe' : 'socket file'}: ${to}`;
      throw this.refusal(source.isFIFO() ? 'CP_FIFO_PIPE' : 'CP_SOCKET', `cannot ${what}`, to, `Cannot ${what}`);
    }
    if (isRoot && !target) yield call('mkdir', path.dirname(to), { recursive: true });
    if (source.isSymbolicLink()) return yield* this.link(from, to, target);
    if (target && !options.force && options.errorOnExist) throw this.refusal('CP_EEXIST', `${to} already exists`, to);
    if (source.isDirectory()) {
      if (!target) yield call('mkdir', to);
      for (const name of yield call('readdir', from)) yield* this.copy(path.join(from, name), path.join(to, name), false);
      if (!target) yield call('chmod', to, Number(source.mode));
    } else if (!target || options.force) {
      // The old file's other names keep their content. A forced clone is refused by `copyFile`.
      if (target && !(options.mode & constants.COPYFILE_FICLONE_FORCE)) {
        yield call('access', from, constants.R_OK);
        yield call('unlink', to);
      }
      yield call('copyFile', from, to, options.mode);
      if (options.preserveTimestamps) yield call('utimes', to, source.atime, source.mtime);
    }
  }

  /**
   * @param {string} from
   * @param {string} to
   * @param {boolean} isRoot
   * @returns {Steps}
   */
  *checkFolder(from, to, isRoot) {
    if (!isRoot && !this.options.dereference) return;
    let existing = path.resolve(to);
    while (!(yield* this.find(existing, true))) existing = path.dirname(existing);
    if (isWithin(yield this.call('realpath', existing), yield this.call('realpath', from))) {
      const way = `to a subdirectory of self ${to}`;
      throw this.refusal('CP_EINVAL', `cannot copy ${from} ${way}`, to, `Cannot copy ${path.join(from, '/')} ${way}`);
    }
    if (!this.options.recursive) {
      const plain = `Recursive option not enabled, cannot copy a directory: ${path.join(from, '/')}`;
      throw this.refusal('EISDIR', `${from} is a directory (not copied)`, from, plain);
    }
  }

  /**
   * A link replaces only a link. Over anything else, `symlink` fails.
   * @param {string} from
   * @param {string} to
   * @param {Stats} [target]
   * @returns {Steps}
   */
  *link(from, to, target) {
    const { call } = this;
    const text = yield call('readlink', from);
    const fresh = path.resolve(path.dirname(from), text);
    if (target?.isSymbolicLink()) {
      const old = path.resolve(path.dirname(to), yield call('readlink', to));
      const isFolder = (yield call('stat', from)).isDirectory();
      if (isFolder && isWithin(old, fresh)) {
        throw this.refusal('CP_EINVAL', `cannot copy ${fresh} to a subdirectory of self ${old}`, to);
      }
      if (isWithin(fresh, path.resolve(to)) || (fresh !== old && isWithin(fresh, old))) {
        throw this.refusal('CP_SYMLINK_TO_SUBDIRECTORY', `cannot overwrite ${old} with ${fresh}`, to);
      }
      yield call('unlink', to);
    }
    yield call('symlink', this.options.verbatimSymlinks ? text : fresh, to);
  }
}

/**
 * @param {Call} call
 * @param {unknown} from
 * @param {unknown} to
 * @param {Record<string, any>} [given]
 * @returns {Steps}
 */
function* cp(call, from, to, given = {}) {
  checkObject(given, 'options');
  /** @type {Record<string, any>} */
  const options = { ...SWITCHES, ...given };
  for (const name of Object.keys(SWITCHES)) checkType(options[name], `options.${name}`, 'boolean');
  checkInteger((options.mode ??= 0), 'mode', 0, 7);
  if (options.dereference && options.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw coded(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  if (options.filter !== undefined) checkType(options.filter, 'options.filter', 'function');
  const [source, target] = [`${checkPath(from, 'src')}`, `${checkPath(to, 'dest')}`];
  // Whatever fails from here on goes to the callback.
  yield;
  yield* new Copier(call, options).copy(source, target, true);
}

module.exports = { cp };
