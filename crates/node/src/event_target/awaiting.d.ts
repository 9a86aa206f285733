// Implemented by the Rust of this folder. A source is an emitter or an event target.

export function once(source: object, name: string | symbol, options?: object): Promise<unknown[]>;
export function on(source: object, name: string | symbol, options?: object): AsyncIterableIterator<unknown[]>;
/** As `on`, but each item is the event's first argument. */
export function onFirstArgument(source: object, name: string, options?: object): AsyncIterableIterator<any>;
