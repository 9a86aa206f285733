// Implemented by the Rust of this folder.

export { format, formatWithOptions } from 'node:util';

export const inspect: {
  (value: unknown, options?: object): string;
  colors: Record<string, [number, number]>;
};
