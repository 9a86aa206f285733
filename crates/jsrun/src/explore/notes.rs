//! Where in the source the things of a run happened, for the few runs that are explained.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use boa_engine::{Context, StackFrame};
use jsrun_host::{Frame, is_builtin};
use jsrun_loop::Id;
use jsrun_sim::Deviation;
use rustc_hash::FxHashMap;

/// Later work has no origin, so that endless runs stay small.
const MOST_ORIGINS: usize = 100_000;
/// How far down the stack the user's own call is looked for.
const MOST_FRAMES: usize = 24;

/// A call of a native function.
#[derive(Clone)]
pub(super) struct Site {
    pub api: String,
    /// Whether a built-in made it on the way, as `fetch` does for its timeouts.
    pub is_internal: bool,
    /// What the loop calls the handle that it made, once that has been called back.
    pub label: Option<&'static str>,
    /// The line that made it.
    pub frame: Frame,
    /// The user's line that led there, if that is another.
    pub caller: Option<Frame>,
    /// How much work the same lines had made before.
    pub ordinal: usize,
}

impl Site {
    pub fn lines(&self) -> Lines {
        (
            self.frame.path.clone(),
            self.frame.line,
            self.caller.as_ref().map(|it| it.line),
            self.api.clone(),
            self.is_internal,
        )
    }
}

type Lines = (PathBuf, u32, Option<u32>, String, bool);

#[derive(Default)]
pub(super) struct Notes {
    /// Where each piece of work was made.
    pub origins: FxHashMap<Id, Site>,
    /// How much work each line made.
    pub made: FxHashMap<Lines, usize>,
    /// Where each of the trail's steps was taken, if in a call.
    pub steps: Vec<Option<Site>>,
    /// The turn of each write to standard output and error, and the stream's length after it.
    pub printed: [Vec<(usize, usize)>; 2],
    /// What deviations did to the network.
    pub mishaps: BTreeMap<Deviation, String>,
}

#[derive(Default)]
pub(super) struct NoteTaker {
    pub notes: Notes,
    /// The latest native call of the running callback, and whether a built-in made it.
    call: Option<(String, bool, Vec<StackFrame>)>,
    running: Option<Id>,
}

impl NoteTaker {
    /// A native function is called, when the trail has so many `steps`.
    pub fn call(&mut self, name: &str, steps: usize, context: &Context) {
        self.catch_up(steps);
        let is_users = |frame: &StackFrame| frame.path().is_some_and(|path| !is_builtin(path));
        let frames = context.call_sites().filter(is_users).take(MOST_FRAMES);
        let is_internal =
            context.call_sites().find_map(|it| it.path().map(is_builtin)) == Some(true);
        self.call = Some((name.into(), is_internal, frames.collect()));
    }

    /// A callback starts or ends.
    pub fn enter(&mut self, work: Option<Id>, steps: usize) {
        self.catch_up(steps);
        (self.call, self.running) = (None, work.or(self.running));
    }

    /// Work that no line of the user's makes comes from where the running work did.
    pub fn queued(&mut self, id: Id) {
        if self.notes.origins.len() < MOST_ORIGINS {
            let own = self.site().map(|site| {
                let made = self.notes.made.entry(site.lines()).or_default();
                Site { ordinal: std::mem::replace(made, *made + 1), ..site }
            });
            let site = own.or_else(|| self.inherited().cloned());
            self.notes.origins.extend(site.map(|site| (id, site)));
        }
    }

    fn catch_up(&mut self, steps: usize) {
        if steps > self.notes.steps.len() {
            let site = self.site();
            self.notes.steps.resize(steps, site);
        }
    }

    fn inherited(&self) -> Option<&Site> {
        self.notes.origins.get(&self.running?)
    }

    fn site(&self) -> Option<Site> {
        let (api, is_internal, frames) = self.call.as_ref()?;
        let frames = Frame::all(frames);
        let (frame, outer) = frames.split_first()?;
        let own = || outer.iter().filter(|it| !is_in_package(&it.path));
        let caller = own().find(|it| it.path != frame.path);
        let caller = caller.or_else(|| own().find(|it| it.line != frame.line)).or_else(|| {
            let origin = self.inherited().filter(|_| is_in_package(&frame.path))?;
            origin.caller.as_ref().or(Some(&origin.frame)).filter(|it| !is_in_package(&it.path))
        });
        Some(Site {
            api: api.clone(),
            is_internal: *is_internal,
            label: None,
            frame: frame.clone(),
            caller: caller.cloned(),
            ordinal: 0,
        })
    }
}

fn is_in_package(path: &Path) -> bool {
    path.iter().any(|part| part == "node_modules")
}
