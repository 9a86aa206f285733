// Implemented by the Rust of this folder.

/** The frames below the function that calls this. */
export function callSites(count: number): object[];
export function markPromiseAsHandled(promise: Promise<unknown>): void;
/** Each negative error number with its name and message. */
export function systemErrors(): [number, string[]][];
