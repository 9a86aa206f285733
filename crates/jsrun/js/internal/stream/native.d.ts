// Implemented in src/api/stream.

type Members = Record<PropertyKey, any>;

export const ReadableState: new (options: any, stream: object, isDuplex?: boolean) => object;
export const WritableState: typeof ReadableState;

/** Each does the work of a constructor. */
export function initReadable(stream: object, options: any): void;
export function initWritable(stream: object, options: any): void;
export function initDuplex(stream: object, options: any): void;

export const lifecycleMembers: Members;
export const readableMembers: Members;
export const writableMembers: Members;
export const transformMembers: Members;
/** The `_transform` of a PassThrough. */
export function passOn(chunk: any, encoding: string, done: Function): void;

export function iterator(stream: object, lease: object): AsyncIterableIterator<any>;

/** Destroys the stream with an error, or without `autoDestroy` emits it at once. */
export function fail(stream: object, error: any): void;
export function isStandardOutput(stream: unknown): boolean;
export function getDefaultHighWaterMark(objectMode: unknown): number;
export function setDefaultHighWaterMark(objectMode: unknown, value: number): void;
