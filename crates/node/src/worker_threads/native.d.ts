// Implemented by the Rust of this folder.

export interface Settings {
  kind: 'file' | 'code' | 'module';
  /** An absolute path, or the code. */
  source: string;
  name: string;
  argv: string[];
  execArgv?: unknown[];
  /** The variables to copy, or nothing to share this thread's. */
  env?: object;
  /** Whether the files that it leaves open are closed as it ends. */
  closesFiles: boolean;
  /** In bytes. */
  heapLimit?: number;
  /** Copied for the worker's `given`. */
  given: object;
  transferList: unknown[];
}

/** Each of these does nothing once the worker has ended. */
export interface Handle {
  threadId: number;
  setRef(referenced: boolean): void;
  stop(): void;
  postMessage(...args: unknown[]): void;
}

export type Report = 'online' | 'stdout' | 'stderr' | 'close' | 'error' | 'outOfMemory' | 'notStarted' | 'exit';

export const threadId: number;
/** `emitter` emits the worker's messages. */
export function start(emitter: object, settings: Settings, onReport: (kind: Report, value: any) => void): Handle;
/** Has a thread call `serve` of `requests.js`. If it is not running, the ports in the list are closed. */
export function ask(threadId: number, request: object, transferList: unknown[]): void;
/** What this worker's parent gave it under this name. */
export function given(name: string): any;
