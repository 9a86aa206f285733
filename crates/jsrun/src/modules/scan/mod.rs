//! What a module's text says about its imports and exports, found without the parser.

pub(super) mod exports;
pub(super) mod imports;
mod tokens;

/// Whether the last of a source's code is `}`.
pub(super) fn ends_with_brace(source: &str) -> bool {
    tokens::tokenize(source).last() == Some(&tokens::Token::Mark(b'}'))
}
