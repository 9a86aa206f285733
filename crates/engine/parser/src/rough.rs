//! Cuts any text into rough tokens of JavaScript, for what is still being typed or only skimmed.
//!
//! The real lexer needs the parser to tell a regular expression from a division. This one guesses
//! from the token before.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

const KEYWORDS: &str = "async await break case catch class const continue default delete do else \
    export extends finally for function if import in instanceof let new of return static switch \
    throw try typeof var void while yield";
const CONSTANTS: &str = "false Infinity NaN null super this true undefined";

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Of a line or a block.
    Comment,
    /// A string, with its quotes.
    Text,
    /// A part of a template outside its braces.
    Template,
    /// A regular expression, without its flags.
    Regex,
    /// A number, or a word such as `null`.
    Constant,
    /// Not after a dot, where it is a name.
    Keyword,
    /// Any other word.
    Name,
    /// A bracket of any shape.
    Open,
    /// Likewise.
    Close,
    /// One character of white space.
    Space,
    /// Any other character.
    Operator,
}

/// A piece of the text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// Its offset in bytes.
    pub start: usize,
    /// Never empty.
    pub text: &'a str,
    /// What it is.
    pub kind: Kind,
}

/// The tokens of a text, which together are the whole of it.
#[derive(Debug)]
pub struct Tokens<'a> {
    source: &'a str,
    start: usize,
    /// The last token that is neither space nor a comment.
    previous: (&'a str, Kind),
    /// For each open brace, whether closing it resumes a template.
    braces: Vec<bool>,
    resumes_template: bool,
}

impl<'a> Tokens<'a> {
    /// Starts at the beginning of `source`.
    #[must_use]
    pub fn new(source: &'a str) -> Self {
        let previous = ("", Kind::Operator);
        Self { source, start: 0, previous, braces: Vec::new(), resumes_template: false }
    }

    /// Whether the tokens so far leave a template's `${` open.
    #[must_use]
    pub fn in_substitution(&self) -> bool {
        self.braces.contains(&true)
    }

    fn measure(&mut self, rest: &str, first: char) -> (usize, Kind) {
        let span = |inside: fn(char) -> bool| rest.find(|c| !inside(c)).unwrap_or(rest.len());
        match first {
            _ if std::mem::take(&mut self.resumes_template) => (template(rest, 0), Kind::Template),
            '`' => (template(rest, 1), Kind::Template),
            '/' if rest.starts_with("//") => (span(|c| c != '\n'), Kind::Comment),
            '/' if rest.starts_with("/*") => {
                (rest[2..].find("*/").map_or(rest.len(), |end| end + 4), Kind::Comment)
            }
            '/' if self.expects_operand() => (quoted(rest, first), Kind::Regex),
            '\'' | '"' => (quoted(rest, first), Kind::Text),
            '0'..='9' => (span(|c| is_word(c) || c == '.'), Kind::Constant),
            '{' => {
                self.braces
                    .push(matches!(self.previous, (text, Kind::Template) if text.ends_with('$')));
                (1, Kind::Open)
            }
            '}' => {
                self.resumes_template = self.braces.pop() == Some(true);
                (1, Kind::Close)
            }
            '(' | '[' => (1, Kind::Open),
            ')' | ']' => (1, Kind::Close),
            _ if is_word(first) => {
                let word = &rest[..span(is_word)];
                (word.len(), if self.previous.0 == "." { Kind::Name } else { kind_of_word(word) })
            }
            _ if first.is_whitespace() => (first.len_utf8(), Kind::Space),
            _ => (first.len_utf8(), Kind::Operator),
        }
    }

    fn expects_operand(&self) -> bool {
        matches!(self.previous, (_, Kind::Operator | Kind::Open | Kind::Keyword) | ("}", _))
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let (start, rest) = (self.start, &self.source[self.start..]);
        let (length, kind) = self.measure(rest, rest.chars().next()?);
        let text = &rest[..length];
        if !matches!(kind, Kind::Space | Kind::Comment) {
            self.previous = (text, kind);
        }
        self.start += length;
        Some(Token { start, text, kind })
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn kind_of_word(word: &str) -> Kind {
    static KINDS: LazyLock<FxHashMap<&str, Kind>> = LazyLock::new(|| {
        let words = |list: &'static str, kind| list.split(' ').map(move |word| (word, kind));
        words(KEYWORDS, Kind::Keyword).chain(words(CONSTANTS, Kind::Constant)).collect()
    });
    KINDS.get(word).copied().unwrap_or(Kind::Name)
}

/// The length of the literal that starts `text` with `quote`, or of as much as its line has of it.
fn quoted(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    let mut in_class = false;
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '\n' => return at,
            '[' | ']' if quote == '/' => in_class = character == '[',
            _ if character == quote && !in_class => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// The length of `text` as far as the first backtick, or `$` before a brace, after `skip` characters.
fn template(text: &str, skip: usize) -> usize {
    let mut characters = text.char_indices().skip(skip);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '`' => return at + 1,
            '$' if text[at..].starts_with("${") => return at + 1,
            _ => {}
        }
    }
    text.len()
}
