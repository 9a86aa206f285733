'use strict';
// `fs.glob`, as steps for `inThreeForms`.

const { Dirent } = require('fs');
const path = require('path');
const { invalidArgType } = require('internal/errors');
const { checkPath } = require('internal/fs/native');
const { DEEP, fits, matcher, parse } = require('internal/path/glob');
const { checkList, checkObject, checkType } = require('internal/validate');

/** @typedef {import('./composed').Call} Call */
/** @typedef {import('./composed').Steps} Steps */
/** @typedef {import('internal/path/glob').Step} Step */

/** The `UV_DIRENT_*` numbers, less one, of the kinds that these methods tell. */
const KINDS = ['isFile', 'isDirectory', 'isSymbolicLink', 'isFIFO', 'isSocket', 'isCharacterDevice', 'isBlockDevice'];

class Search {
  /**
   * By their paths as the pattern spells them.
   * @type {Map<string, Dirent>}
   */
  found = new Map();

  /**
   * @param {Call} call
   * @param {string} root
   * @param {boolean} followsLinks
   * @param {(file: string, entry: Dirent) => boolean} excludes
   */
  constructor(call, root, followsLinks, excludes) {
    this.call = call;
    this.root = root;
    this.followsLinks = followsLinks;
    this.excludes = excludes;
  }

  /**
   * Gives nothing for a file that cannot be reached.
   * @type {(name: string, file: string, options?: object) => Steps}
   */
  *attempt(name, file, options) {
    try {
      return yield this.call(name, path.isAbsolute(file) ? file : path.join(this.root, file), options);
    } catch (/** @type {any} */ error) {
      if (!error.syscall) throw error;
      return undefined;
    }
  }

  /** @type {(file: string) => Steps} */
  *describe(file) {
    const stats = yield* this.attempt('lstat', file);
    const whole = path.isAbsolute(file) ? file : path.join(this.root, file);
    const kind = KINDS.findIndex((test) => stats?.[test]()) + 1;
    return stats && Reflect.construct(Dirent, [path.basename(whole), kind, path.dirname(whole)]);
  }

  /**
   * Whether a link leads to a directory other than those on the way to it.
   * @type {(link: string) => Steps}
   */
  *leadsOnward(link) {
    if (!(yield* this.attempt('stat', link))?.isDirectory()) return false;
    const target = yield* this.attempt('realpath', link);
    for (let folder = link; folder !== path.dirname(folder); ) {
      folder = path.dirname(folder);
      if ((yield* this.attempt('realpath', folder)) === target) return false;
    }
    return true;
  }

  /**
   * Finds all that `steps` lead to from `file`.
   * @type {(file: string, steps: Step[], entry?: Dirent, entries?: Dirent[]) => Steps}
   */
  *walk(file, [step, ...rest], entry, entries) {
    if (step === undefined || step === '') {
      entry ??= yield* this.describe(file);
      if (entry && (step === undefined || entry.isDirectory())) this.found.set(file, entry);
    } else if (typeof step === 'string') {
      const next = path.join(file, step);
      const named = yield* this.describe(next);
      if (named && !this.excludes(next, named)) yield* this.walk(next, rest, named);
    } else {
      entries ??= yield* this.attempt('readdir', file, { withFileTypes: true });
      if (entries && step === DEEP) yield* this.walk(file, rest, entry, entries);
      for (const inner of entries ?? []) {
        if (!fits(step, inner.name) || (rest.length > 0 && inner.isFile())) continue;
        const next = path.join(file, inner.name);
        if (this.excludes(next, inner)) continue;
        const isFolder = inner.isDirectory() || (this.followsLinks && inner.isSymbolicLink() && (yield* this.leadsOnward(next)));
        if (step === DEEP && isFolder) yield* this.walk(next, [step, ...rest], inner);
        else if (rest.length === 0 || isFolder) yield* this.walk(next, rest, inner);
      }
    }
  }
}

/** @type {(call: Call, patterns: any, options?: any) => Steps} */
function* glob(call, patterns, options = {}) {
  checkObject(options, 'options');
  const { cwd = '.', exclude = [], followSymlinks = false, withFileTypes } = options;
  checkType(followSymlinks, 'options.followSymlinks', 'boolean');
  if (Array.isArray(patterns)) checkList(patterns, 'patterns', 'string');
  else checkType(patterns, 'patterns', 'string');
  if (Array.isArray(exclude)) checkList(exclude, 'options.exclude', 'string');
  else if (typeof exclude !== 'function') throw invalidArgType('options.exclude', 'of type function or string[]', exclude);
  const root = `${checkPath(cwd, 'options.cwd')}`;
  const excluded = Array.isArray(exclude) ? exclude.map((pattern) => matcher(path.resolve(root, pattern))) : [];
  const search = new Search(call, root, followSymlinks, (file, entry) => {
    if (!Array.isArray(exclude)) return exclude(withFileTypes ? entry : entry.name);
    return excluded.some((matches) => matches(path.resolve(root, file)));
  });
  for (const steps of [patterns].flat().flatMap(parse)) {
    const isAbsolute = steps.length > 1 && steps[0] === '';
    if (steps.length > 1 || (steps[0] !== '' && steps[0] !== '.'))
      yield* search.walk(isAbsolute ? '/' : '.', steps.slice(Number(isAbsolute)));
  }
  return [...(withFileTypes ? search.found.values() : search.found.keys())];
}

module.exports = { glob };
