//! The call stack as a trace shows it: the user's functions, and whatever those call directly.

use boa_engine::{Context, JsObject, Level};

use super::places::Places;
use super::{Call, Place, Work, names};

/// So many calls of a callback are shown as they begin. A later one is shown only once something
/// happens inside it, so computing cannot flood a trace.
const EAGER_CALLS: u32 = 100;
/// The same, for a whole trace.
const ALL_EAGER_CALLS: u64 = 10_000;

#[derive(Default)]
pub(super) struct Stack {
    /// The calls that have been shown and have not ended, with their heights.
    shown: Vec<(usize, Call)>,
    /// The engine's latest height, and up to which the calls have been looked at.
    height: usize,
    examined: usize,
    /// The user's calls that this callback has shown, with its own.
    calls: u32,
    /// Those of earlier callbacks.
    earlier: u64,
}

impl Stack {
    /// Forgets the calls of a callback that is over.
    pub fn clear(&mut self) {
        self.shown.clear();
        self.earlier += u64::from(std::mem::take(&mut self.calls).saturating_sub(1));
    }

    /// Gives a call that has ended by this height, until there is none.
    pub fn pop_above(&mut self, height: usize) -> Option<Call> {
        self.shown.pop_if(|top| top.0 > height).map(|top| top.1)
    }

    /// Says whether a call begins here that should be shown at once.
    pub fn move_to(&mut self, height: usize) -> bool {
        let has_risen = height > std::mem::replace(&mut self.height, height);
        self.examined = self.examined.min(height);
        let has_room = self.calls < EAGER_CALLS && self.earlier < ALL_EAGER_CALLS;
        has_risen && height.is_multiple_of(2) && has_room
    }

    /// The calls that have begun since the last look, outermost first. `running` is the callback.
    pub fn look(
        &mut self,
        running: Option<&Work>,
        top_is_new: bool,
        places: &mut Places,
        context: &Context,
    ) -> Vec<Call> {
        let floor = self.examined;
        // Two heights more include the caller of the first new one.
        let levels: Vec<_> = context.levels_above(floor.saturating_sub(2)).collect();
        let (mut begun, mut caller) = (Vec::new(), None);
        for (index, level) in levels.iter().enumerate().rev() {
            let here = places.is_own(&level.frame).then(|| places.of_frame(&level.frame)).flatten();
            let line = here.clone().map(|place| (!level.frame.is_between_lines()).then_some(place));
            let caller = std::mem::replace(&mut caller, line);
            if level.height <= floor || here.is_none() && caller.is_none() {
                continue;
            }
            let start = level.function.as_ref().and_then(JsObject::definition_site);
            let start = start.and_then(|start| places.of_frame(&start));
            self.calls += u32::from(here.is_some());
            if self.calls == 1 && here.is_some() && is_callback(running, level, start.as_ref()) {
                continue;
            }
            let function = level.function.as_ref().filter(|_| top_is_new && index == 0);
            let arguments = function.and_then(|it| names::arguments(it, level.arguments));
            let name = names::call(level, here.as_ref());
            let start = start.or(here.map(|top_level| Place { line: 1, ..top_level }));
            let call = Call { name, arguments, site: caller.flatten(), start };
            self.shown.push((level.height, call.clone()));
            begun.push(call);
        }
        self.examined = levels.first().map_or(floor, |top| top.height.max(floor));
        begun
    }
}

/// Whether the first of the user's frames is the callback itself, which its `run` stands for.
fn is_callback(running: Option<&Work>, level: &Level<'_>, start: Option<&Place>) -> bool {
    running.is_some_and(|work| match &work.start {
        Some(place) if work.api == "await" => place.package.is_none(),
        Some(place) => Some(place) == start,
        None => level.function.is_none() && work.api != "module",
    })
}
