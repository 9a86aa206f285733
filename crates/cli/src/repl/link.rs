//! How the thread that reads input reaches the one that runs the session.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use jsrun::Handle;
use jsrun::interactive::{Completions, Session, Waker};
use jsrun::system::{self, Signal};

use crate::ending::{Ending, abandon};
use crate::text::say;
use crate::watchdog::GRACE;

/// A callback that keeps the session from answering for this long is taken to be stuck.
const PATIENCE: Duration = Duration::from_millis(250);

pub(super) enum Request {
    /// Asks for the prompt, which comes when all earlier requests are done.
    Prompt(Sender<&'static str>),
    Run(String),
    Complete(String, Sender<Completions>),
    /// Asks to drop the immediates that keep the loop turning, and whether there were any.
    BreakChain(Sender<bool>),
    Leave,
}

#[derive(Clone)]
pub(super) struct Link {
    requests: Sender<Request>,
    waker: Waker,
    handle: Handle,
}

impl Link {
    /// Also makes Ctrl-C interrupt the session, if someone is typing.
    pub fn new(session: &Session) -> io::Result<(Self, Receiver<Request>)> {
        let (requests, receiver) = mpsc::channel();
        let link = Self { requests, waker: session.waker(), handle: session.runtime().handle() };
        if io::stdin().is_terminal() {
            let (link, mut unanswered) = (link.clone(), None);
            system::on_ctrl_c(move || link.interrupt(&mut unanswered))?;
        }
        Ok((link, receiver))
    }

    /// Waits until the session is ready for input. It gives nothing if the session has ended.
    pub fn prompt(&self) -> Option<&'static str> {
        self.ask(Request::Prompt).recv().ok()
    }

    pub fn run(&self, text: String) {
        self.send(Request::Run(text));
    }

    pub fn complete(&self, text: &str) -> Completions {
        let reply = self.ask(|reply| Request::Complete(text.to_owned(), reply));
        reply.recv_timeout(4 * PATIENCE).unwrap_or_default()
    }

    /// Interrupts a callback that is stuck, but not one that merely happens to be running, and
    /// says whether there was one.
    pub fn unstick(&self) -> bool {
        let stuck = !self.answers_within(PATIENCE);
        if stuck {
            self.handle.interrupt();
        }
        stuck
    }

    /// Ends an endless chain of immediates, and says whether there was one.
    pub fn break_chain(&self) -> bool {
        self.ask(Request::BreakChain).recv_timeout(4 * PATIENCE).unwrap_or_default()
    }

    pub fn leave(&self) {
        self.send(Request::Leave);
    }

    /// Leaves even if a callback is stuck.
    pub fn leave_at_once(&self) {
        if self.unstick() && !self.answers_within(GRACE) {
            std::process::exit(0);
        }
        self.leave();
    }

    /// `unanswered` is the question that an earlier Ctrl-C left, to learn whether it was heard.
    fn interrupt(&self, unanswered: &mut Option<(Instant, Receiver<&'static str>)>) {
        self.handle.interrupt();
        match unanswered {
            Some((since, reply)) if reply.try_recv() == Err(TryRecvError::Empty) => {
                if since.elapsed() > GRACE {
                    // The terminal has echoed ^C.
                    say("");
                    abandon(Ending::Signal(Signal::INTERRUPT));
                }
            }
            _ => *unanswered = Some((Instant::now(), self.ask(Request::Prompt))),
        }
    }

    fn answers_within(&self, time: Duration) -> bool {
        self.ask(Request::Prompt).recv_timeout(time).is_ok()
    }

    fn ask<T>(&self, request: impl FnOnce(Sender<T>) -> Request) -> Receiver<T> {
        let (reply, answer) = mpsc::channel();
        self.send(request(reply));
        answer
    }

    fn send(&self, request: Request) {
        // It fails only when the session has ended, and then the process is about to.
        self.requests.send(request).ok();
        self.waker.wake();
    }
}
