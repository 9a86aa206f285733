// Implemented in vm/mod.rs.

export type Realm = { global: any };

/** Code, and where it stands in its file. */
export type Piece = { code: string; filename: string; lineOffset: number; columnOffset: number };

/** With `traps`, the global object is a proxy. They must be empty until this returns. */
export function createRealm(traps: object | undefined, compilesStrings: boolean): Realm;
/** Throws any syntax error. */
export function check(piece: Piece): void;
/** With no realm, these two use the program's own. */
export function run(piece: Piece, realm: Realm | undefined, timeout: number | undefined, displayErrors: boolean): any;
export function compileFunction(piece: Piece, realm: Realm | undefined, parameters: string): Function;
/** What `//# sourceMappingURL=` says. */
export function mapUrl(code: string): string | undefined;
