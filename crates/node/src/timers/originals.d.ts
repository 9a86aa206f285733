// Implemented by the Rust of this folder: the timer functions, whatever fakes a script has installed.

export const setTimeout: typeof globalThis.setTimeout;
export const clearTimeout: typeof globalThis.clearTimeout;
export const setInterval: typeof globalThis.setInterval;
export const clearInterval: typeof globalThis.clearInterval;
export const setImmediate: typeof globalThis.setImmediate;
