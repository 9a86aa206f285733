// Implemented by the Rust of this folder.

/** Names and values in turn. A value may be an array, for as many lines. */
export type Fields = any[];

export interface Decoder {
  push(bytes: Uint8Array): void;
  /** Says that no more bytes will come. */
  finish(): void;
  /** A piece of a body, or one of the signals that `wire.js` names. */
  next(): Buffer | number;
  /** Gives a message the head that was just signalled. The result has the bits of `wire.js`. */
  describe(message: object): number;
  /** Those of the message whose end was just signalled. */
  trailers(): string[] | undefined;
  /** The fault that was just signalled, and how many bytes came after it. */
  fault(): { code: string; reason: string; unexamined: number };
  hasUnread(): boolean;
  unread(): Buffer;
}

export const METHODS: string[];

/** Reads the responses to a request with the method `asked`, or without one reads requests. */
export function decoder(asked: string | undefined, maxHeadSize: number, maxFields: number, isLenient: boolean): Decoder;
/** The bytes of `chunk`, between those of two Latin-1 strings. */
export function frame(before: string, chunk: string | Uint8Array, encoding: unknown, isChunked: boolean, after: string): Buffer;

export function checkName(name: unknown, label?: string): void;
export function checkValue(name: unknown, value: unknown): void;
/** The index of a name in any case, or else the list's length. */
export function find(fields: Fields, name: string): number;
/** Checks and writes the lines. An array under a `unique` name, in lower case, makes one line. */
export function serialize(fields: Fields, unique?: string[], areTrailers?: boolean): [text: string, noted: number];
export function fold(raw: string[], joinsDuplicates: unknown): Record<string, any>;

/** The value of a `Date` header. */
export function date(): string;
/** The loop's time in milliseconds. */
export function now(): number;
