// Implemented by the Rust of this folder.

/** The URL's parts from `href` to `hash`, or nothing if it is invalid. */
export function parseUrl(input: string, base?: string): string[] | undefined;
/** The parts after the setter of this name has run. */
export function setPart(href: string, name: string, value: string): string[];
export function parseQuery(query: string): [string, string][];
export function formatQuery(pairs: [string, string][]): string;
export function domainToASCII(domain: string): string;
export function domainToUnicode(domain: string): string;
export function pathToHref(path: string): string;
export function fileURLToPath(url: unknown): string;
