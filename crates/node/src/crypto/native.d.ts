// Implemented by the Rust of this folder. Each function checks its arguments as Node does. One that
// is given `done` works on the pool, and passes its result to that.

export type Done = (bytes: Buffer) => void;
/** A hash or an HMAC that is under way. */
export type Running = object;

export function random(size: number, done?: Done): Buffer;
export function timingSafeEqual(first: unknown, second: unknown): boolean;

export function getHashes(): string[];
export function startHash(algorithm: string): Running;
export function startHmac(algorithm: string, key: unknown): Running;
export function fork(state: Running): Running;
export function absorb(state: Running, data: unknown, encoding?: string): void;
/** Gives a Buffer unless `encoding` names one. */
export function finish(state: Running, encoding?: unknown): any;
/** `absorb`, then `finish`. */
export function conclude(state: Running, data: Uint8Array, done: Done): void;
export function hash(algorithm: string, data: unknown, encoding: string): any;
export function pbkdf2(
  password: unknown,
  salt: unknown,
  iterations: number,
  length: number,
  digest: string,
  done?: Done,
): Buffer;

/** Makes a key, which `util.types` knows as a CryptoKey or else a KeyObject. */
export function conceal<T>(bytes: Uint8Array, prototype: T, isWeb: boolean): T;
/** A copy of a key's bytes. */
export function reveal(key: object): Buffer;
