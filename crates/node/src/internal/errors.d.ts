// Implemented in crates/host/src/bind/errors.rs. Each function returns its error, for the caller to throw.

export type CodedError = Error & { code: string };

export function coded(type: ErrorConstructor, code: string, message: string): CodedError;
/** `expected` continues "must be", as in "of type string". */
export function invalidArgType(name: string, expected: string, value: unknown): CodedError;
/** `reason` continues the argument's name; the default is "is invalid". */
export function invalidArgValue(name: string, value: unknown, reason?: string): CodedError;
/** `range` continues "It must be", as in ">= 0". */
export function outOfRange(name: string, range: string, value: unknown): CodedError;
export function abortError(cause?: unknown): CodedError;
export function unsupported(name: string): CodedError;
