//! Reads input with a line editor: history, completion, highlighting and several lines.

use std::borrow::Cow;
use std::cell::Cell;
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use jsrun::{Output, Stream};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hinter, HistoryHinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{
    Cmd, ColorMode, CompletionType, Config, Context, Event, EventHandler, KeyCode, KeyEvent,
    Modifiers,
};

use super::commands::{self, COMMANDS};
use super::highlight::highlight;
use super::indent::{INDENT, Indenter};
use super::link::Link;
use super::screen::Screen;
use super::wrap::wrap;
use crate::text::{DIM, paint};

const HISTORY_LENGTH: usize = 1000;

pub(super) struct Editor<'a> {
    editor: rustyline::Editor<Helper<'a>, FileHistory>,
    history: Option<PathBuf>,
    link: &'a Link,
    screen: &'a Screen,
}

struct Helper<'a> {
    link: &'a Link,
    screen: &'a Screen,
    colors: bool,
    /// Whether the line is being left, and so should show no matching bracket.
    leaving: Cell<bool>,
    empty: Cell<bool>,
    /// Where the part of the line that was drawn last ends.
    column: Cell<usize>,
}

impl<'a> Editor<'a> {
    /// Gives nothing unless input and output are a terminal that an editor can use.
    pub fn open(link: &'a Link, screen: &'a Screen) -> Option<Self> {
        let config = Config::builder()
            .max_history_size(HISTORY_LENGTH)
            .ok()?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .completion_prompt_limit(300)
            // The highlighter also draws held output, so it must be asked even without colours.
            .color_mode(ColorMode::Forced)
            .build();
        let mut editor = rustyline::Editor::with_config(config).ok()?;
        screen.redraw_with(editor.create_external_printer().ok()?);
        let colors = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
        let (leaving, empty) = (Cell::new(false), Cell::new(true));
        editor.set_helper(Some(Helper {
            link,
            screen,
            colors,
            leaving,
            empty,
            column: Cell::new(0),
        }));
        editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(Indenter)));

        let history = match std::env::var_os("JSRUN_HISTORY") {
            Some(path) => (!path.is_empty()).then(|| path.into()),
            None => std::env::home_dir().map(|home| home.join(".jsrun_history")),
        };
        // Saving rewrites the file, so it has to be a history, which starts with its version.
        let history = history.filter(|path: &PathBuf| {
            let old = if path.is_file() { std::fs::read(path).ok() } else { None };
            let is_history = old.is_none_or(|old| old.is_empty() || old.starts_with(b"#V2"));
            if !is_history {
                eprintln!("The history is not saved, as {} holds something else", path.display());
            }
            is_history
        });
        if let Some(path) = &history {
            // On the first run there is none.
            editor.load_history(path).ok();
        }
        Some(Self { editor, history, link, screen })
    }

    pub fn read(mut self) {
        let mut prompt = self.link.prompt();
        while let Some(shown) = prompt {
            match self.screen.hold_during(|| self.editor.readline(shown)) {
                Ok(text) if text.trim() == ".exit" => break,
                Ok(text) => {
                    self.remember(&text);
                    self.link.run(text);
                    prompt = self.link.prompt();
                }
                Err(ReadlineError::Interrupted) => {
                    let empty = self.editor.helper().is_some_and(|helper| helper.empty.get());
                    if !self.link.unstick() && empty && !self.link.break_chain() {
                        self.note("To leave, press Ctrl-D or type .exit");
                    }
                }
                Err(ReadlineError::Io(error))
                    if error.kind() == std::io::ErrorKind::InvalidData =>
                {
                    self.note("That input was not UTF-8");
                }
                Err(_) => break,
            }
        }
        self.link.leave_at_once();
    }

    fn remember(&mut self, text: &str) {
        if !text.trim().is_empty()
            && self.editor.add_history_entry(text).is_ok()
            && let Some(path) = &self.history
            && let Err(error) = self.editor.append_history(path)
        {
            self.note(&format!("The history is not saved, as {}: {error}", path.display()));
            self.history = None;
        }
    }

    fn note(&self, text: &str) {
        super::say(self.screen, Stream::Out, &paint(DIM, text));
    }
}

impl Helper<'_> {
    fn wrapped(&self, styled: &str) -> String {
        let size = self.screen.terminal(Stream::Out).filter(|size| size.0 > 0);
        let mut column = self.column.get();
        let wrapped = wrap(styled, &mut column, size.map_or(usize::MAX, |size| size.0.into()));
        self.column.set(column);
        wrapped
    }
}

impl rustyline::Helper for Helper<'_> {}

impl Completer for Helper<'_> {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        let (start, words) = if typed.starts_with(".load ") {
            return FilenameCompleter::new().complete_path(line, cursor);
        } else if typed.starts_with('.') {
            let names = COMMANDS.iter().map(|&(name, ..)| name.to_owned());
            (0, names.filter(|name| name.starts_with(typed)).collect())
        } else if typed.rsplit_once('\n').is_some_and(|(_, last)| last.trim().is_empty()) {
            (cursor, vec![INDENT.to_owned()])
        } else {
            let completions = self.link.complete(typed);
            (completions.start, completions.words)
        };
        let pair = |word: String| Pair { display: word.clone(), replacement: word };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

impl Hinter for Helper<'_> {
    type Hint = String;

    /// Without colours a hint would look like typed text.
    fn hint(&self, line: &str, cursor: usize, context: &Context<'_>) -> Option<String> {
        let hint = HistoryHinter::new().hint(line, cursor, context);
        hint.filter(|hint| self.colors && !hint.contains('\n'))
    }
}

impl Highlighter for Helper<'_> {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        self.empty.set(line.is_empty());
        let is_leaving = self.leaving.get();
        let styled: Cow<'l, str> = match self.colors {
            true => highlight(line, (!is_leaving).then_some(cursor)).into(),
            false => line.into(),
        };
        // A line that stays on the screen can be copied from it whole.
        if is_leaving { styled } else { self.wrapped(&styled).into() }
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        self.column.set(prompt.len());
        (self.screen.take_held() + prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        paint(DIM, self.wrapped(hint)).into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.empty.set(line.is_empty());
        self.leaving.set(kind == CmdKind::ForcedRefresh);
        (self.colors || self.leaving.get()) && line.len() < super::highlight::LONGEST_LIVE
    }
}

impl Validator for Helper<'_> {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        let incomplete = commands::is_incomplete(context.input());
        Ok(if incomplete { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}
