//! A compiled pattern.

use boa_parser::lexer::regex::RegExpFlags;
use jsrun_regress::{Halt, Match, Regex, Searcher, Start, Subject};

use crate::string::{CodePoint, JsStrVariant};
use crate::{Context, JsError, JsNativeError, JsResult, JsString, heap};

/// About so many steps of a match take Node as long as a call.
const STEPS_PER_CALL: u64 = 2;

#[derive(Debug)]
pub(crate) struct Pattern {
    pub(crate) flags: RegExpFlags,
    searcher: Searcher,
}

/// Compiles `text`, or says what is wrong with it.
fn compile(text: &JsString, letters: &str) -> Result<Regex, String> {
    let source: Vec<u32> = if letters.contains(['u', 'v']) {
        text.code_points().map(CodePoint::as_u32).collect()
    } else {
        text.iter().map(u32::from).collect()
    };
    Regex::from_unicode(source.iter().copied(), letters).map_err(|error| {
        format!("Invalid regular expression: /{}/{letters}: {}", text.display_escaped(), error.text)
    })
}

impl Pattern {
    pub(super) fn new(text: &JsString, letters: &JsString) -> JsResult<Self> {
        let invalid = |message: String| JsNativeError::syntax().with_message(message);
        let letters = letters.to_std_string_escaped();
        let flags = letters.parse().map_err(|_| {
            invalid(format!("Invalid flags supplied to RegExp constructor '{letters}'"))
        })?;
        let searcher = compile(text, &letters).map_err(invalid)?.into();
        heap::charge(text.len() * heap::ENTRY);
        Ok(Self { flags, searcher })
    }

    pub(super) fn has(&self, flag: RegExpFlags) -> bool {
        self.flags.contains(flag)
    }

    pub(super) fn is_unicode(&self) -> bool {
        self.flags.intersects(RegExpFlags::UNICODE | RegExpFlags::UNICODE_SETS)
    }

    /// The first match from `start` on, or just at `start` if the pattern is sticky.
    pub(super) fn find(
        &self,
        subject: &JsString,
        start: usize,
        context: &Context,
    ) -> JsResult<Option<Match>> {
        let is_sticky = self.has(RegExpFlags::STICKY);
        self.run(subject, if is_sticky { Start::At(start) } else { Start::From(start) }, context)
    }

    /// The first match that `start` allows, whatever the flags.
    pub(super) fn run(
        &self,
        subject: &JsString,
        start: Start,
        context: &Context,
    ) -> JsResult<Option<Match>> {
        context.check_interrupt()?;
        let subject = match subject.as_str().variant() {
            JsStrVariant::Latin1(bytes) => Subject::Latin1(bytes),
            JsStrVariant::Utf16(units) => Subject::Utf16(units),
        };
        let mut steps = 0;
        let found = self.searcher.find(subject, start, context.vm.interrupt.flag(), &mut steps);
        crate::watch::count_work(steps / STEPS_PER_CALL);
        found.map_err(|halt| match halt {
            Halt::Interrupted => JsError::interrupt(),
            Halt::TooDeep => JsError::stack_overflow(),
        })
    }
}
