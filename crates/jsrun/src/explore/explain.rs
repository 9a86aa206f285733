//! Says in one sentence what a schedule did.

use jsrun_loop::{Id, Kind};
use jsrun_sim::{Choice, Taken};

use super::run::Run;

/// `prompt` is the order of callbacks when nothing is delayed.
pub(super) fn reason(run: &Run, prompt: &[(Id, Kind)]) -> String {
    let causes: Vec<_> = run.trail.taken.iter().map(|taken| cause(run, taken)).collect();
    let mut sentence = match causes.split_last() {
        None => return "Nothing was delayed.".into(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    };
    sentence[..1].make_ascii_uppercase();
    match effect(run, prompt) {
        Some(effect) => format!("{sentence}, so {effect}."),
        None => sentence + ".",
    }
}

fn cause(run: &Run, &Taken { deviation, subject, after }: &Taken) -> String {
    let millis = deviation.option;
    let previous = after.checked_sub(1).map(|index| name(run, run.trail.order[index]));
    let subject = |kind| subject.map(|id| name(run, (id, kind))).unwrap_or_default();
    let operation = subject(Kind::Request);
    match (deviation.point.choice, previous) {
        (Choice::TimersPhase, None) if deviation.point.index == 0 => {
            format!("{millis} ms passed before the first timers phase")
        }
        (Choice::TimersPhase, previous) => {
            let previous = previous.unwrap_or("the entry script".into());
            format!("a timers phase after {previous} began {millis} ms late")
        }
        (Choice::TimerStart, _) => {
            format!("{millis} ms passed before {} was started", subject(Kind::Timer))
        }
        (Choice::Submit, _) => format!("{millis} ms passed before {operation} began"),
        (Choice::Latency, _) => format!("the loop waited {millis} ms for {operation}"),
        (Choice::Completion, _) if operation.is_empty() => {
            "a file operation missed a poll phase".into()
        }
        (Choice::Completion, _) => format!("{operation} finished ahead of an older one"),
        (Choice::Effect, _) => format!("{operation} reached its file first"),
    }
}

/// The first difference in order. Up to there, both runs gave the same work the same ids.
fn effect(run: &Run, prompt: &[(Id, Kind)]) -> Option<String> {
    let order = &run.trail.order;
    let fork = order.iter().zip(prompt).take_while(|(ours, theirs)| ours == theirs).count();
    let ran = |work: (Id, Kind)| {
        let just_named = run.trail.taken.last().is_some_and(|taken| taken.subject == Some(work.0));
        let subject = if just_named { "it".into() } else { name(run, work) };
        format!("{subject} {}", if work.1 == Kind::Timer { "was due and ran" } else { "ran" })
    };
    Some(match (order.get(fork), prompt.get(fork)) {
        (Some(&ours), Some(&theirs)) => format!("{} before {}", ran(ours), name(run, theirs)),
        (Some(&ours), None) => format!("{} before the program ended", ran(ours)),
        (None, theirs) => format!("{} never ran", name(run, *theirs?)),
    })
}

fn name(run: &Run, (id, kind): (Id, Kind)) -> String {
    let noun = match kind {
        Kind::Timer => "timer",
        Kind::Immediate => "immediate",
        Kind::Request => "file operation",
        Kind::Tick | Kind::Handle | Kind::Deferred | Kind::Close => "callback",
    };
    match run.origins.get(&id) {
        Some(origin) => format!("the {noun} of line {}", origin.line),
        None => format!("{noun} #{}", id.0),
    }
}
