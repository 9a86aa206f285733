'use strict';

/** Spent slots are given back once there are this many, and they outnumber the rest. */
const SLACK = 1024;

/**
 * First in, first out, in constant amortised time, which `Array.prototype.shift` is not.
 * @template T
 */
class Queue {
  /** @type {(T | undefined)[]} */
  slots = [];
  head = 0;
  size = 0;

  /** @param {T} item */
  push(item) {
    this.slots[this.head + this.size++] = item;
  }

  /** The oldest item, of a queue that is not empty. */
  peek() {
    return /** @type {T} */ (this.slots[this.head]);
  }

  /** Removes the oldest item, of a queue that is not empty. */
  shift() {
    const { slots, head } = this;
    const item = /** @type {T} */ (slots[head]);
    slots[head] = undefined;
    this.head = --this.size === 0 ? 0 : head + 1;
    if (head > SLACK && head > this.size) {
      this.slots = slots.slice(this.head, this.head + this.size);
      this.head = 0;
    }
    return item;
  }
}

module.exports = Queue;
