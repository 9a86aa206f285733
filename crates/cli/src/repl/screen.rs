//! Output that shares a terminal with the line being edited.
//!
//! While the prompt shows, output is held here, and the editor draws it as the first part of its
//! next prompt. The editor's own printer only asks for that redraw: text given to it as Enter is
//! pressed would come out after the next result, in the wrong order.

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jsrun::system::{LastChore, TerminalSettings};
use jsrun::{Output, StandardOutput, Stream};
use rustyline::ExternalPrinter;

/// Up a line and down again: the printer insists on a whole line, and this one leaves no mark.
const NOTHING: &str = "\x1b[A\n";
const CLEAR_LINE: &str = "\r\x1b[K";
/// Bracketed paste and synchronised output.
const EDITOR_MODES_OFF: &str = "\x1b[?2004l\x1b[?2026l";
/// A script that prints faster than the terminal draws waits when this much is held.
const MOST_HELD: usize = 16 << 10;
const FRAME: Duration = Duration::from_millis(8);
const LAST_REDRAW: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub(super) struct Screen(Arc<Shared>);

#[derive(Default)]
struct Shared {
    output: StandardOutput,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The terminal's settings from before the editor changed them, while the prompt shows.
    prompt: Option<TerminalSettings>,
    editor: Editing,
    held: Vec<u8>,
    /// Whether the latest output left its line open.
    mid_line: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Editing {
    #[default]
    Free,
    AskedToStop,
    Stopped,
}

impl Screen {
    /// Has `printer` redraw the prompt whenever output is held.
    pub fn redraw_with(&self, mut printer: impl ExternalPrinter + Send + 'static) {
        let screen = self.clone();
        std::thread::spawn(move || {
            loop {
                drop(screen.wait_while(|state| {
                    state.held.is_empty() && state.editor != Editing::AskedToStop
                }));
                printer.print(NOTHING.into()).ok();
                std::thread::sleep(FRAME);
            }
        });
    }

    /// Holds output while `edit` shows the prompt.
    pub fn hold_during<T>(&self, edit: impl FnOnce() -> T) -> T {
        let mut state = self.lock();
        if state.mid_line {
            self.put(&mut state, Stream::Out, b"\n").ok();
        }
        self.flush().ok();
        state.prompt = TerminalSettings::current().ok();
        drop(state);

        let screen = self.clone();
        let _if_killed = LastChore::new(move || screen.restore());
        let edited = edit();
        self.release(&mut self.lock());
        edited
    }

    /// The whole lines to draw above the prompt.
    pub fn take_held(&self) -> String {
        let mut state = self.lock();
        self.0.changed.notify_all();
        if state.editor == Editing::AskedToStop {
            // The editor has no way to be cancelled, so it waits here until the process ends.
            state.editor = Editing::Stopped;
            drop(state);
            loop {
                std::thread::park();
            }
        }
        let mut held = String::from_utf8_lossy(&std::mem::take(&mut state.held)).into_owned();
        if !held.is_empty() && !held.ends_with('\n') {
            held.push('\n');
        }
        held
    }

    /// Wipes the `^C` that the terminal has echoed, or else starts a new line after output.
    pub fn erase_echo(&self) {
        let mut state = self.lock();
        if state.prompt.is_none() && Stream::Out.is_terminal() {
            let fresh_line = if state.mid_line { "\n" } else { CLEAR_LINE };
            self.put(&mut state, Stream::Out, fresh_line.as_bytes()).ok();
        }
    }

    /// Takes the terminal back from the editor, for a program that ends while the prompt shows.
    pub fn restore(&self) {
        let mut state = self.lock();
        let Some(settings) = state.prompt.clone() else { return };
        state.editor = Editing::AskedToStop;
        self.0.changed.notify_all();
        let is_drawing = |state: &mut State| state.editor != Editing::Stopped;
        let waited = self.0.changed.wait_timeout_while(state, LAST_REDRAW, is_drawing);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        settings.apply().ok();
        state.held.splice(..0, [CLEAR_LINE, EDITOR_MODES_OFF].concat().bytes());
        self.release(&mut state);
    }

    fn release(&self, state: &mut State) {
        state.prompt = None;
        let held = std::mem::take(&mut state.held);
        self.put(state, Stream::Out, &held).and_then(|()| self.flush()).ok();
        self.0.changed.notify_all();
    }

    fn put(&self, state: &mut State, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        state.mid_line = bytes.last().map_or(state.mid_line, |&last| last != b'\n');
        self.0.output.write(stream, bytes)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, condition: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        self.0.changed.wait_while(self.lock(), condition).unwrap_or_else(PoisonError::into_inner)
    }
}

impl Output for Screen {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let mut state = self.wait_while(|state| state.held.len() > MOST_HELD);
        if state.prompt.is_none() || (stream == Stream::Err && !stream.is_terminal()) {
            return self.put(&mut state, stream, bytes);
        }
        state.held.extend_from_slice(bytes);
        self.0.changed.notify_all();
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        self.0.output.flush()
    }

    fn terminal(&self, stream: Stream) -> Option<(u16, u16)> {
        self.0.output.terminal(stream)
    }

    fn file(&self, stream: Stream) -> Option<Arc<dyn jsrun::fs::File>> {
        self.0.output.file(stream)
    }
}
