//! What a module's text says about its imports and exports, found without the parser.

pub(super) mod exports;
pub(super) mod imports;
mod tokens;
