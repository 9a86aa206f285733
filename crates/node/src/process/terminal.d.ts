// Implemented by the Rust of this folder.

/** Reads standard input once, and calls back in a poll phase. No bytes means the end. */
export function read(done: (error: Error | undefined, bytes: Buffer) => void): void;
/** Sets whether the read in flight keeps the loop alive. */
export function setReadRef(referenced: boolean): void;
/** Gives the error, if the write fails. */
export function write(descriptor: 1 | 2, bytes: string | Uint8Array): Error | undefined;
/** Has the native `write` of `process.stdout` or `process.stderr` go through its stream. */
export function divert(descriptor: 1 | 2): void;
export function setRawMode(raw: boolean): Error | undefined;
export function isTerminal(descriptor: number): boolean;
/** The columns that the text takes. */
export function width(text: string): number;
/** Splits at LF, CRLF, CR and Unicode's line and paragraph separators. */
export function splitLines(text: string): string[];
