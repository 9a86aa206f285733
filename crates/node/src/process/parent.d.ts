// Implemented in parent.rs.

/** The channel that this process was started with. */
export const connection: object;
export const serialization: string;
