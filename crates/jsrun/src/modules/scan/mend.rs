//! Gets valid source past two faults of the engine's parser. Each change keeps every position.

use boa_engine::{Context, JsResult};

use super::tokens::Token::{Mark, Word};
use super::tokens::tokenize;

/// Reads as `using` to all of the engine but its lexer, which takes that word for a keyword.
const USING_AS_A_NAME: &str = "usin\u{261}";
const USING: &[u16] = &[0x75, 0x73, 0x69, 0x6E, 0x67];

/// Parses `source`, or else a mended form of it. An error is always about the original.
pub(crate) fn parse<T>(
    source: &str,
    parse: impl Fn(&str, &mut Context) -> JsResult<T>,
    context: &mut Context,
) -> JsResult<T> {
    parse(source, context).or_else(|error| match mended(source) {
        Some(mended) => {
            context.interner_mut().get_or_intern_static(USING_AS_A_NAME, USING);
            parse(&mended, context).or(Err(error))
        }
        None => Err(error),
    })
}

fn mended(source: &str) -> Option<String> {
    let tokens = tokenize(source);
    let offset = |word: &str| word.as_ptr().addr() - source.as_ptr().addr();
    let (mut text, mut copied) = (String::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        let Word(word @ "using") = *token else { continue };
        let declares = matches!(tokens.get(index + 1), Some(Word(next))
            if !["in", "of", "instanceof", "as", "from"].contains(next)
                && !source[offset(word)..offset(next)].contains('\n'));
        if !declares {
            text.extend([&source[copied..offset(word)], USING_AS_A_NAME]);
            copied = offset(word) + word.len();
        }
    }
    // The parser wants a semicolon after an `export { name }` that ends the file.
    let end = if tokens.last() == Some(&Mark(b'}')) { "\n;" } else { "" };
    (copied > 0 || !end.is_empty()).then(|| text + &source[copied..] + end)
}
