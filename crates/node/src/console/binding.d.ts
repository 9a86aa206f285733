// Implemented by the Rust of this folder.

/** A console's methods. They write to its `_stdout` and `_stderr`. The global console has no settings. */
export function createMethods(
  console: object,
  settings: object | undefined,
  groupIndentation: number,
): Record<string, (...args: unknown[]) => void>;
/** Naming a standard stream does not make it load. */
export function wantsColour(stream: object | 'stdout' | 'stderr'): boolean;
