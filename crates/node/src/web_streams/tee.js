'use strict';

const process = require('process');
const { ByteSource, Target } = require('internal/web_streams/bytes');
const { after, ignore } = require('internal/web_streams/promises');
const { Source } = require('internal/web_streams/source');

/** @typedef {InstanceType<typeof Source>} Works */

/** Two streams with the chunks of one, which is read as fast as the faster asks. */
class Tee {
  #source;
  #isReading = false;
  /** @type {Set<Works>} The branches that asked during a read. */
  #askers = new Set();
  /** @type {Map<Works, unknown>} */
  #reasons = new Map();
  /** What a branch's `cancel` waits for. */
  #over = Promise.withResolvers();

  /** @param {Works} source */
  constructor(source) {
    const closed = source.acquire();
    const branch = () => (source.givesBytes ? new ByteSource(0) : new Source({ highWaterMark: 1 }));
    this.#source = source;
    /** @type {any[]} */
    this.branches = [branch(), branch()];
    for (const it of this.branches) {
      it.open({ pull: () => this.#pull(it), cancel: (/** @type {unknown} */ reason) => this.#cancel(it, reason) });
    }
    after(closed.promise, undefined, (error) => {
      for (const it of this.branches) it.fail(error);
      this.#over.resolve(undefined);
    });
  }

  /**
   * The memory that a branch's reader brought is lent to the source.
   * @param {any} asker
   */
  #pull(asker) {
    if (this.#isReading) return void this.#askers.add(asker);
    this.#isReading = true;
    const view = asker.offer?.view;
    const lender = view && asker;
    this.#source.read({
      target: view && new Target(view),
      chunk: (chunk) => after(undefined, () => this.#share(chunk, lender)),
      end: (rest) => (asker.givesBytes ? this.#end(rest, lender) : process.nextTick(() => this.#end())),
      fail: ignore,
    });
  }

  /** @param {unknown} branch */
  #startingWith(branch) {
    return branch === this.branches[1] ? this.branches.toReversed() : this.branches;
  }

  /** @type {(chunk: any, lender: any) => void} */
  #share(chunk, lender) {
    this.#askers.clear();
    const [first, second] = this.#startingWith(lender);
    const copy = second.givesBytes && second.isOpen ? chunk.slice() : chunk;
    if (!lender) first.push(chunk);
    else if (first.isOpen) first.respondWith(chunk);
    second.push(copy);
    this.#isReading = false;
    const asker = this.branches.find((it) => this.#askers.has(it));
    if (asker) this.#pull(asker);
  }

  /** @type {(rest?: any, lender?: any) => void} */
  #end(rest, lender) {
    for (const branch of this.#startingWith(lender)) {
      try {
        branch.end();
      } catch {
        // It ended within an element of its reader's, and has failed with that.
      }
    }
    if (rest && lender.offer) lender.respondWith(rest);
    for (const branch of this.branches) if (branch.state === 'closed' && branch.offer) branch.respond(0);
    if (this.#reasons.size < 2) this.#over.resolve(undefined);
  }

  /** @type {(branch: Works, reason: unknown) => Promise<unknown>} */
  #cancel(branch, reason) {
    if (this.#reasons.set(branch, reason).size === 2) {
      this.#over.resolve(this.#source.cancel(this.branches.map((it) => this.#reasons.get(it))));
    }
    return this.#over.promise;
  }
}

/** @type {(source: Works) => Works[]} */
module.exports = (source) => new Tee(source).branches;
