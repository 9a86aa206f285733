//! A compiled pattern.

use std::cell::OnceCell;

use boa_parser::lexer::regex::RegExpFlags;
use regress::{Match, Regex};

use crate::string::CodePoint;
use crate::text::long_strings::with_utf16;
use crate::{JsNativeError, JsResult, JsString, heap};

#[derive(Debug)]
pub(crate) struct Pattern {
    pub(crate) flags: RegExpFlags,
    source: Vec<u32>,
    searcher: Regex,
    /// Whether it can match only at the start of the subject.
    starts_subject: bool,
    /// `regress` can only search. This is the pattern with an empty group as a last alternative,
    /// which makes a search stop where it starts.
    or_empty: OnceCell<Option<Regex>>,
}

fn is_unicode(flags: RegExpFlags) -> bool {
    flags.intersects(RegExpFlags::UNICODE | RegExpFlags::UNICODE_SETS)
}

impl Pattern {
    pub(super) fn new(text: &JsString, letters: &JsString) -> JsResult<Self> {
        let invalid = |message: String| JsNativeError::syntax().with_message(message);
        let letters = letters.to_std_string_escaped();
        let flags = letters.parse().map_err(|_| {
            invalid(format!("Invalid flags supplied to RegExp constructor '{letters}'"))
        })?;
        let source: Vec<u32> = if is_unicode(flags) {
            text.code_points().map(CodePoint::as_u32).collect()
        } else {
            text.iter().map(u32::from).collect()
        };
        let searcher = Regex::from_unicode(source.iter().copied(), flags).map_err(|error| {
            let (text, fault) = (text.display_escaped(), error.text);
            invalid(format!("Invalid regular expression: /{text}/{letters}: {fault}"))
        })?;
        heap::charge(source.len() * heap::ENTRY);
        let starts_subject = !flags.intersects(RegExpFlags::MULTILINE | RegExpFlags::UNICODE_SETS)
            && every_alternative_has_caret(&source);
        Ok(Self { flags, source, searcher, starts_subject, or_empty: OnceCell::new() })
    }

    pub(super) fn has(&self, flag: RegExpFlags) -> bool {
        self.flags.contains(flag)
    }

    pub(super) fn is_unicode(&self) -> bool {
        is_unicode(self.flags)
    }

    /// The first match from `start` on, or just at `start` if the pattern is sticky.
    pub(super) fn find(&self, subject: &JsString, start: usize) -> Option<Match> {
        if self.has(RegExpFlags::STICKY) {
            self.match_at(subject, start)
        } else {
            self.search(subject, start)
        }
    }

    /// The first match from `start` on, whatever the flags.
    pub(super) fn search(&self, subject: &JsString, start: usize) -> Option<Match> {
        if self.starts_subject {
            self.match_at(subject, start)
        } else {
            self.run(&self.searcher, subject, start)
        }
    }

    fn match_at(&self, subject: &JsString, start: usize) -> Option<Match> {
        let found = match self.or_empty.get_or_init(|| self.compile_or_empty()) {
            Some(or_empty) => {
                let mut found = self.run(or_empty, subject, start)?;
                // Names are listed by group, so a nameless last group leaves the others as they are.
                found.captures.pop()?.is_none().then_some(found)
            }
            None => self.run(&self.searcher, subject, start),
        };
        found.filter(|found| found.start() == start)
    }

    fn compile_or_empty(&self) -> Option<Regex> {
        let source = self.source.iter().copied().chain("|()".chars().map(u32::from));
        let or_empty = Regex::from_unicode(source, self.flags).ok()?;
        // An octal escape with the new group's number would now refer to that group.
        let groups = or_empty.find_from_ucs2(&[], 0).next()?.captures.len();
        let escape: Vec<u32> = format!("\\{groups}").chars().map(u32::from).collect();
        (!self.source.windows(escape.len()).any(|part| part == escape)).then_some(or_empty)
    }

    fn run(&self, regex: &Regex, subject: &JsString, start: usize) -> Option<Match> {
        let has_pairs = self.is_unicode() && !subject.as_str().is_latin1();
        with_utf16(subject, |units| match has_pairs {
            true => regex.find_from_utf16(units, start).next(),
            false => regex.find_from_ucs2(units, start).next(),
        })
    }
}

fn every_alternative_has_caret(source: &[u32]) -> bool {
    let mut characters = source.iter().map(|&code| char::from_u32(code).unwrap_or_default());
    if characters.next() != Some('^') {
        return false;
    }
    let (mut depth, mut in_class) = (0, false);
    while let Some(character) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '[' | ']' => in_class = character == '[',
            _ if in_class => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            '|' if depth == 0 && characters.next() != Some('^') => return false,
            _ => {}
        }
    }
    true
}
