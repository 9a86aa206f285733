//! Says in one sentence what a schedule did.

use jsrun_loop::{Id, Kind};
use jsrun_sim::{Choice, Taken, Unvaried};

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
    let running = latest(run, after);
    let subject = |kind| subject.map(|id| name(run, (id, kind))).unwrap_or_default();
    let operation = subject(Kind::Request);
    match (deviation.point.choice, after) {
        (Choice::TimersPhase, 0) if deviation.point.index == 0 => {
            format!("{millis} ms passed before the first timers phase")
        }
        (Choice::TimersPhase, _) => {
            format!("a timers phase after {running} began {millis} ms late")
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
        (Choice::Reading, _) => format!("{millis} ms passed before {running} read a clock"),
        (Choice::Fraction, _) => format!("{running} read a clock at the very end of a millisecond"),
        (Choice::Turn, _) => {
            format!("a new second, day and year began {millis} ms after the date was first read")
        }
        (Choice::Drift, _) if millis == 1 => format!("the wait after {running} ended 1 ms late"),
        (Choice::Drift, _) => format!("every wait after {running} ended 1 ms late"),
        (Choice::Pause, _) => format!("{operation} opened its file and did not yet write"),
        (Choice::Seed, _) => format!("the random numbers had the seed {millis}"),
        (Choice::Effect, _) => format!("{operation} reached its file first"),
    }
}

/// The last of the first `count` callbacks.
fn latest(run: &Run, count: usize) -> String {
    count
        .checked_sub(1)
        .map_or("the entry script".into(), |index| name(run, run.trail.order[index]))
}

/// What a run depended on beyond the search's reach. `is_new` if no simpler run had its outcome.
pub(super) fn unvaried(run: &Run, is_new: bool) -> impl Iterator<Item = (Unvaried, String)> {
    let decisive = run.trail.taken.iter().filter(move |_| is_new).filter_map(|taken| {
        match taken.deviation.point.choice {
            Choice::Turn => Some((Unvaried::Date, taken.after)),
            Choice::Fraction => Some((Unvaried::Fraction, taken.after)),
            _ => None,
        }
    });
    run.trail.unvaried.iter().copied().chain(decisive).map(|(what, after)| {
        let place = latest(run, after);
        let sentence = match what {
            Unvaried::Randomness => format!("{place} draws random numbers, and only a few seeds were tried; --seed fixes one"),
            Unvaried::ManyReadings => format!("{place} reads a clock many times, and only the first few readings were varied"),
            Unvaried::ManyDates => format!("{place} reads the date after many others have; --now fixes it"),
            Unvaried::Date => format!("the outcome depends on the date that {place} reads; --now fixes it"),
            Unvaried::Fraction => format!("the outcome depends on the fraction of a millisecond at which {place} reads a clock"),
        };
        (what, sentence)
    })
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
        Some(origin) if origin.path == run.entry => format!("the {noun} of line {}", origin.line),
        Some(origin) => {
            let path = run.entry.parent().and_then(|base| origin.path.strip_prefix(base).ok());
            format!("the {noun} of {}:{}", path.unwrap_or(&origin.path).display(), origin.line)
        }
        None => format!("{noun} #{}", id.0),
    }
}
