'use strict';
// The option `recursive` of `fs.watch`.

const fs = require('fs');
const path = require('path');
const { subscribe } = require('internal/fs/watch_list');

/** @param {any} error */
const isGone = (error) => error.code === 'ENOENT' || error.code === 'ENOTDIR';

/**
 * @typedef {object} Owner
 * @property {(type: string, name: string) => void} report
 * @property {(error: unknown) => void} fail
 * @property {(name: string) => boolean} ignores
 */

/**
 * Watches a directory and, through more of its kind, those below. It reports how an entry that it
 * hears of differs from when it last looked. So a new file is one 'rename', however many writes filled it.
 */
class Tree {
  #root;
  #owner;
  /** @type {(() => void) | undefined} */
  #unsubscribe;
  /** @type {Map<string, Tree>} */
  #inner = new Map();
  /** What tells each entry's state from its next. @type {Map<string, string>} */
  #stamps = new Map();

  /**
   * @param {string} root
   * @param {Owner} owner
   * @param {string} name Its path from the root.
   * @param {string[]} [found] Gets all that is in it.
   */
  constructor(root, owner, name = '', found = undefined) {
    this.#root = root;
    this.#owner = owner;
    const absolute = path.join(root, name);
    this.#unsubscribe = subscribe(absolute, (type, entry) => entry && this.#hear(type, path.join(name, `${entry}`)));
    try {
      for (const entry of fs.readdirSync(absolute, { withFileTypes: true })) {
        const inner = path.join(name, entry.name);
        if (owner.ignores(inner)) continue;
        if (found && this.#look(inner).isNews) found.push(inner);
        if (entry.isDirectory()) this.#enter(inner, found);
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close() {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    for (const tree of this.#inner.values()) tree.close();
  }

  /** @type {(name: string, found?: string[]) => void} */
  #enter(name, found) {
    try {
      this.#inner.set(name, new Tree(this.#root, this.#owner, name, found));
    } catch (error) {
      if (!isGone(error)) throw error;
    }
  }

  /** @param {string} name */
  #look(name) {
    const stats = fs.lstatSync(path.join(this.#root, name), { throwIfNoEntry: false });
    const stamp = stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
    const isNews = stamp !== this.#stamps.get(name);
    if (stats) this.#stamps.set(name, stamp);
    else this.#stamps.delete(name);
    return { isNews, isFolder: stats?.isDirectory() };
  }

  /** @type {(type: string, name: string) => void} */
  #hear(type, name) {
    if (!this.#unsubscribe || this.#owner.ignores(name)) return;
    /** @type {string[]} */
    const changed = [];
    try {
      const { isNews, isFolder } = this.#look(name);
      if (isNews) changed.push(name);
      if (type === 'rename') {
        const earlier = this.#inner.get(name);
        this.#inner.delete(name);
        // What came into a new directory before its watch began would otherwise go untold.
        if (isFolder) this.#enter(name, isNews ? changed : undefined);
        // Only now, so that a directory which is still there is never unwatched.
        earlier?.close();
      }
    } catch (error) {
      if (!isGone(error)) this.#owner.fail(error);
    }
    for (const each of changed) this.#owner.report(type, each);
  }
}

module.exports = Tree;
