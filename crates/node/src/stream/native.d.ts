// Implemented by the Rust of this folder.

type Members = Record<PropertyKey, any>;

export const ReadableState: new (options: any, stream: object, isDuplex?: boolean) => object;
export const WritableState: typeof ReadableState;

/** Each gives a stream its state and takes its options, but for `signal`. */
export function initReadable(stream: object, options: any): void;
export function initWritable(stream: object, options: any): void;
export function initDuplex(stream: object, options: any): void;

/** Has `_construct`, if any, called in a tick. */
export function construct(stream: object): void;

export const lifecycleMembers: Members;
export const readableMembers: Members;
export const writableMembers: Members;
export const transformMembers: Members;
/** The `_transform` of a PassThrough. */
export function passOn(chunk: any, encoding: string, done: Function): void;

/** Gets an error, null at a clean end, or undefined if the consumer left a stream that still runs. */
type Release = (outcome: unknown) => void;
/** The first `next` calls `attach`. */
export function iterator(
  stream: object,
  attach: (onReadable: () => void, onEnd: (error?: any) => void) => Release,
): AsyncIterableIterator<any>;

/** For `--why`. Gives the function to call at the end, if that is on. */
export function watchEnd(api: 'pipeline' | 'pipeTo' | 'finished'): (() => void) | undefined;

export function nullValueError(): Error;
export function pipeDestroyedError(): Error;

/** Destroys the stream with an error, or without `autoDestroy` emits it at once. */
export function fail(stream: object, error: any): void;
export function isStandardOutput(stream: unknown): boolean;
export function getDefaultHighWaterMark(objectMode: unknown): number;
export function setDefaultHighWaterMark(objectMode: unknown, value: number): void;
