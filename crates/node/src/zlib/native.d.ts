// Implemented by the Rust of this folder.

/** A compressor or a decompressor. */
export type Handle = object;
export type Wrapping = 'raw' | 'zlib' | 'gzip' | 'either';
export type Settings = {
  windowBits: number;
  level: number;
  memLevel: number;
  strategy: number;
  dictionary?: unknown;
  /** Whether gzip data ends with its first member. */
  oneMember: boolean;
};
/** `ended` says that the compressed data is complete. */
export type Progress = { output: Buffer; read: number; ended: boolean };
/** A fault with no code has one of zlib's own numbers. */
export type Fault = { message: string; errno: number; code?: string };

export function openFlate(compresses: boolean, wrapping: Wrapping, settings: Settings): Handle;
/** Each parameter that is set stands at its number. */
export function openBrotli(compresses: boolean, parameters: number[]): Handle;
/**
 * Converts `input`, or what is left of the last, until there are `room` bytes of output.
 * With `done` it works on the pool, and passes its result to that.
 */
export function step(
  handle: Handle,
  input: unknown,
  flush: number,
  room: number,
  done?: (result: Progress | Fault) => void,
): Progress | Fault;
export function setLevel(handle: Handle, level: number): void;
export function close(handle: Handle): void;
export function crc32(data: unknown, value?: number): number;
