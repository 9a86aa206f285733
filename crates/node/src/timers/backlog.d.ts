// Implemented by the Rust of this folder.

/** The milliseconds within which all waiting work, unreferenced too, gets a turn; if there is any. */
export function longestWait(): number | undefined;
