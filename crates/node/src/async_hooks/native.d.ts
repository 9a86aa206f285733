// Implemented by the Rust of this folder.

export class AsyncLocalStorage<T = unknown> {
  constructor(options?: { name?: string; defaultValue?: T });
  /** A function that calls its first argument with the rest, in the async context of now. */
  static snapshot(): (this: unknown, fn: Function, ...args: unknown[]) => any;
  getStore(): T | undefined;
  enterWith(store: T | undefined): void;
  run<R>(store: T, fn: (...args: any[]) => R, ...args: unknown[]): R;
}

/** The async id of what the loop is running. It is never even, but for 0. */
export function callbackId(): number;
