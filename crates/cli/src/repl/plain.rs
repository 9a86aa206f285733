//! Reads input without an editor: from a pipe, or from a terminal that cannot move its cursor.

use jsrun::boa_engine::parser::rough::{Kind, Tokens};
use std::io::{self, BufRead, IsTerminal, Write};

use super::commands;
use super::link::Link;

/// Parsing at each line is quadratic, so longer input with a bracket open is parsed only as it doubles.
const LONG: usize = 2000;

pub(super) fn read(link: &Link) {
    let typed = io::stdin().is_terminal();
    let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok).fuse();
    while let Some(mut prompt) = link.prompt() {
        let mut input = Input::default();
        loop {
            if typed {
                write!(io::stderr(), "{}", std::mem::replace(&mut prompt, "| ")).ok();
            }
            if lines.next().is_none_or(|line| input.add(&String::from_utf8_lossy(&line))) {
                break;
            }
        }
        if input.text.is_empty() {
            return link.leave();
        }
        link.run(input.text);
    }
}

#[derive(Default)]
struct Input {
    text: String,
    /// How much of the text has had its brackets counted.
    counted: usize,
    open_brackets: usize,
    /// How long the text was when it was last parsed.
    parsed: usize,
}

impl Input {
    /// Adds a line, and says whether it is the last.
    fn add(&mut self, line: &str) -> bool {
        self.text.extend([line, "\n"]);
        let can_wait = (LONG..2 * self.parsed).contains(&self.text.len());
        if self.is_open() && can_wait && !commands::is_command(line) {
            return false;
        }
        self.parsed = self.text.len();
        !commands::is_incomplete(&self.text)
    }

    fn is_open(&mut self) -> bool {
        let mut rest = Tokens::new(&self.text[self.counted..]);
        let tokens = Vec::from_iter(&mut rest);
        // Only a template or a comment that goes on takes in the last line break.
        if rest.in_substitution() || tokens.last().is_some_and(|token| token.kind != Kind::Space) {
            return true;
        }
        for token in tokens {
            match token.kind {
                Kind::Open => self.open_brackets += 1,
                Kind::Close => self.open_brackets = self.open_brackets.saturating_sub(1),
                _ => {}
            }
        }
        self.counted = self.text.len();
        self.open_brackets > 0
    }
}
