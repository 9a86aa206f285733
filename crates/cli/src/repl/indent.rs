//! Indents unfinished input as it is typed.

use jsrun::boa_engine::parser::rough::{Kind, Token, Tokens};
use rustyline::{Cmd, ConditionalEventHandler, Event, EventContext};
use rustyline::{KeyCode, KeyEvent, Modifiers, RepeatCount};

/// One level, which is also the width of the prompt.
pub(super) const INDENT: &str = "  ";

/// Indents a line at its first character, which tells whether it closes a bracket, and whether it
/// is pasted text that brings its own indentation.
pub(super) struct Indenter;

impl ConditionalEventHandler for Indenter {
    fn handle(
        &self,
        event: &Event,
        _: RepeatCount,
        _: bool,
        context: &EventContext<'_>,
    ) -> Option<Cmd> {
        let &KeyEvent(KeyCode::Char(first), Modifiers::NONE) = event.get(0)? else { return None };
        let before = &context.line()[..context.pos()];
        if !before.ends_with('\n') || first.is_whitespace() {
            return None;
        }
        let inner = depth(before)?;
        let levels = if matches!(first, ')' | ']' | '}') { inner.max(1) } else { inner + 1 };
        Some(Cmd::Insert(1, format!("{}{first}", INDENT.repeat(levels))))
    }
}

/// How many lines of `text` leave a bracket open. There is no answer inside a template literal or
/// a string, where spaces would become part of the text.
fn depth(text: &str) -> Option<usize> {
    // Only a literal that is still open takes in what comes after it.
    let text = format!("{text};");
    let (mut line, mut open) = (0, Vec::new());
    let tokens = Vec::from_iter(Tokens::new(&text));
    for &Token { text, kind, .. } in &tokens {
        line += text.matches('\n').count();
        match kind {
            Kind::Open => open.push(line),
            Kind::Close => _ = open.pop(),
            _ => {}
        }
    }
    open.dedup();
    (!matches!(tokens.last()?.kind, Kind::Text | Kind::Template)).then_some(open.len())
}
