// Implemented in punycode/mod.rs.

export function encode(text: string): string;
export function decode(text: string): string;
