// The heap of timer lists, in the shape that the REPL's `.timers` draws.
/* exported heapOf */

/** @typedef {{ duration: number, expiry: number, order: number }} List */

/**
 * The heap that these lists make if added in order of age.
 * @param {Iterable<List>} lists
 * @returns {List[]} The children of `n` are `2n + 1` and `2n + 2`.
 */
function heapOf(lists) {
  /** @type {List[]} */
  const heap = [];
  for (const list of [...lists].sort((a, b) => a.order - b.order)) {
    let hole = heap.length;
    // It is the youngest so far, so it loses every tie.
    while (hole > 0 && list.expiry < heap[(hole - 1) >> 1].expiry) {
      heap[hole] = heap[(hole - 1) >> 1];
      hole = (hole - 1) >> 1;
    }
    heap[hole] = list;
  }
  return heap;
}
