// Implemented by the Rust of this folder. A failure of the system is a negative errno.

export interface Command {
  file: string;
  /** From the program's own name on. */
  args: unknown[];
  /** Each is `NAME=value`. */
  env: string[];
  /** Empty for where the script is. */
  cwd: string;
  detached?: boolean;
  uid?: number;
  gid?: number;
  /** A number is one of the script's descriptors, and an object is a socket's handle. */
  stdio: ('pipe' | 'ignore' | number | object)[];
}

/** Each of these does nothing once the child has ended. */
export interface Handle {
  kill(signal: number): number | undefined;
  ref(): void;
  unref(): void;
}

export type Finished = { errno: number; status: number | null; signal: string | null; output: Buffer[]; pid: number };

export const signals: Record<string, number>;
/** `pipes` has a connection in the place of each pipe, and is empty if they could not be made. */
export function spawn(
  command: Command,
  onExit: (code: number | null, signal: string | null) => void,
): { errno: number; pid?: number; handle: Handle | null; pipes: (object | undefined)[] };
/** Blocks. Gives a bare errno if the program did not start. A timeout of 0 is none. */
export function run(
  command: Command,
  terms: { input: unknown[]; timeout: number; maxBuffer: number; signal: number },
): Finished | number;
/** Whether there is a real file behind one of the script's descriptors. */
export function hasDescriptor(descriptor: number): boolean;
/** Takes a socket that this process was started with. */
export function inherited(descriptor: number): object | undefined;
