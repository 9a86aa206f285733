//! Indents unfinished input as it is typed.

use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, Movement, RepeatCount,
};

use super::commands;
use super::tokens::{Kind, tokens};

/// One level, which is also the width of the prompt.
pub(super) const INDENT: &str = "  ";

/// Handles Enter and the closing brackets.
pub(super) struct Indenter;

impl ConditionalEventHandler for Indenter {
    fn handle(
        &self,
        event: &Event,
        _: RepeatCount,
        _: bool,
        context: &EventContext<'_>,
    ) -> Option<Cmd> {
        let before = &context.line()[..context.pos()];
        match event.get(0)?.0 {
            KeyCode::Char(bracket) => {
                before
                    .rsplit_once('\n')
                    .filter(|(_, line)| !line.is_empty() && line.trim().is_empty())?;
                let line = format!("{}{bracket}", INDENT.repeat(depth(before)?));
                Some(Cmd::Replace(Movement::BeginningOfLine, Some(line)))
            }
            _ if commands::is_incomplete(context.line()) => {
                Some(Cmd::Insert(1, format!("\n{}", INDENT.repeat(depth(before)? + 1))))
            }
            _ => None,
        }
    }
}

/// How many lines of `text` leave a bracket open. There is no answer inside a template literal or
/// a string, where spaces would become part of the text.
fn depth(text: &str) -> Option<usize> {
    // Only a literal that is still open takes in what comes after it.
    let text = format!("{text};");
    let (mut line, mut open) = (0, Vec::new());
    let tokens = tokens(&text);
    for &(_, text, kind) in &tokens {
        line += text.matches('\n').count();
        match kind {
            Kind::Open => open.push(line),
            Kind::Close => _ = open.pop(),
            _ => {}
        }
    }
    open.dedup();
    (tokens.last()?.2 != Kind::Text).then_some(open.len())
}
