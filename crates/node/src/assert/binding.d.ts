// Implemented by the Rust of this folder.

export function looseEqual(actual: unknown, expected: unknown): boolean;
export function strictEqual(actual: unknown, expected: unknown): boolean;
/** Strict, except that classes do not matter. */
export function structuralEqual(actual: unknown, expected: unknown): boolean;
export function partialEqual(actual: unknown, expected: unknown): boolean;
/** For each item in turn: 1 if only `actual` has it, -1 if only `expected` has, 0 if both have. */
export function editScript(actual: string[], expected: string[]): number[];
/** The source line of the innermost call from a script, split at the call. */
export function callerLine(): [string, string] | undefined;
