// The heap of timer lists. It sifts as the loop's own does, so it has the same shape.
/* exported Heap */

/** @typedef {{ duration: number, expiry: number, order: number }} List */

class Heap {
  /** @type {List[]} The children of `n` are `2n + 1` and `2n + 2`. */
  lists = [];
  /** @type {Map<number, number>} */
  #positions = new Map();

  /** @param {Line} line One of the `list-` events. */
  apply(line) {
    const position = this.#positions.get(line.duration) ?? this.lists.length;
    if (line.event !== 'list-drop') return this.#sift(position, line);
    this.#positions.delete(line.duration);
    const last = this.lists.pop();
    if (last && position < this.lists.length) this.#sift(position, last);
  }

  /**
   * @param {number} hole
   * @param {List} list
   */
  #sift(hole, list) {
    const { lists } = this;
    /** @type {(a: List | undefined, b: List) => boolean} */
    const precedes = (a, b) => a !== undefined && (a.expiry - b.expiry || a.order - b.order) < 0;
    for (;;) {
      const parent = (hole - 1) >> 1;
      const left = 2 * hole + 1;
      const child = precedes(lists[left + 1], lists[left]) ? left + 1 : left;
      const rises = hole > 0 && precedes(list, lists[parent]);
      if (!rises && !precedes(lists[child], list)) return this.#place(hole, list);
      const next = rises ? parent : child;
      this.#place(hole, lists[next]);
      hole = next;
    }
  }

  /**
   * @param {number} position
   * @param {List} list
   */
  #place(position, list) {
    this.lists[position] = list;
    this.#positions.set(list.duration, position);
  }
}
