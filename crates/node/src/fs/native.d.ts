// Implemented by the Rust of this folder.

/** The promise forms of the operations that take a descriptor. */
export const promised: Record<string, (...args: any[]) => Promise<any>>;
/** Throws unless `options` is an encoding, or an object with none or a valid one. */
export function checkEncoding(options: unknown): void;
/** Throws unless `path` is one, and turns a URL into a string. */
export function checkPath(path: unknown, name?: string): string | Uint8Array;
/** Sets whether this thread closes the file as it ends. */
export function keep(fd: number, keeps: boolean): void;
/** Like `fs.stat`, but gives all zeros in place of an error. */
export function statOrZeros(path: string, options: object, done: (error: null, stats: object) => void): void;

/** Opens the list of watched files. News has no `entry` if it is of the watched file itself. */
export function startWatching(listener: (key: number, type: 'rename' | 'change', entry?: Buffer) => void): void;
export function stopWatching(): void;
/** Adds a file to the open list, and gives its key. One file has one key. */
export function watchPath(path: string | Uint8Array): number;
export function unwatchKey(key: number): void;
export function setWatchingRef(keepsLoopAlive: boolean): void;
