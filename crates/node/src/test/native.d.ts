// Implemented by the Rust of this folder.

/** `jsrun::TestSettings`. */
export interface Settings {
  globals: 'mocha' | 'jest' | 'vitest' | null;
  setup: string[];
  files: [path: string, runs: boolean][];
  aliases: [pattern: string, target: string][];
  timeout: number | null;
  retries: number;
  before_each: string[];
  snapshot_format: string | null;
  root: string | null;
  requires_assertions: boolean;
  serial: boolean;
  pattern: string | null;
  only: string | null;
  lists: boolean;
}

/** What `jsrun test` wants of this file, unless it runs as a plain script. */
export const settings: Settings | undefined;
/** The innermost place in the user's code that is running. */
export function callSite(): { file: string; line: number; column: number } | undefined;
/** A file of the project, as a CommonJS function that gives the one that runs it. */
export function compileForVitest(path: string): (...given: unknown[]) => (exports: object, load: Function, meta: object) => Promise<void>;
/** The URL of the module that the file `asker` means. */
export function resolveForVitest(specifier: string, asker: string): string;
/** Settles once an ES module that is the entry has run to its end. */
export function entryEvaluation(): Promise<void> | undefined;
/** Writes a record for the command, whatever a script has done to `process.stdout`. */
export function send(json: string): void;
/** `performance.now()`, but no reading that a search would have to vary. */
export function stamp(): number;
