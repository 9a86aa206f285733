// Implemented by `tasks.rs`.

/** A task that was posted. It is harmless to cancel or move one that has run. */
export type Task = { readonly task: unique symbol };
/** What a task passes on, through promises, to each `scheduler.yield` that comes of it. */
export type Legacy = { priority?: string; signal?: AbortSignal };

/** Views show the task as `shown`. A priority may also be `idle`, or end in ` continuation`. */
export function post(
  api: 'postMessage' | 'postTask' | 'requestIdleCallback' | 'yield',
  priority: string,
  delay: number,
  run: () => void,
  shown?: Function,
): Task;
export function cancel(task: Task | undefined): void;
export function setPriority(task: Task, priority: string): void;
/** Runs the microtasks, as a browser does when a callback returns. */
export function cleanUp(): void;
/** Dispatches a trusted event, and gives false if it was cancelled. */
export function fire(target: unknown, event: Event): boolean;
export function inherited(): Legacy | undefined;
export function bequeath(legacy: Legacy): void;
/** `performance.now()`, in case a script wants it. */
export function stamp(): number;
/** The milliseconds until the next timer or frame. */
export function timeToSpare(): number;
