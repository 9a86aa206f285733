//! The terminal behind standard input. There is one to a process, and so is this state.

use std::io;
use std::sync::{Mutex, PoisonError};

use rustix::stdio::stdin;
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};

use crate::LastChore;

/// The settings to go back to, while the terminal is raw.
static COOKED: Mutex<Option<(TerminalSettings, LastChore)>> = Mutex::new(None);

/// How the terminal behind standard input treats keys and output, at one moment.
#[derive(Clone, Debug)]
pub struct TerminalSettings(Termios);

impl TerminalSettings {
    /// The settings in force. It fails if standard input is no terminal.
    pub fn current() -> io::Result<Self> {
        Ok(Self(tcgetattr(stdin())?))
    }

    /// Puts these settings in force, once the output that waits has been shown.
    pub fn apply(&self) -> io::Result<()> {
        Ok(tcsetattr(stdin(), OptionalActions::Drain, &self.0)?)
    }
}

/// Has keys arrive one by one, unechoed and without raising signals, until [`restore`] or exit.
pub(crate) fn make_raw() -> io::Result<()> {
    let current = TerminalSettings::current()?;
    let mut raw = current.clone();
    raw.0.make_raw();
    // A line feed must still start a new line.
    raw.0.output_modes = current.0.output_modes;
    let mut cooked = COOKED.lock().unwrap_or_else(PoisonError::into_inner);
    cooked.get_or_insert_with(|| (current, LastChore::new(|| _ = restore())));
    raw.apply()
}

/// Undoes [`make_raw`].
pub(crate) fn restore() -> io::Result<()> {
    let cooked = COOKED.lock().unwrap_or_else(PoisonError::into_inner).take();
    cooked.map_or(Ok(()), |(cooked, _chore)| cooked.apply())
}
