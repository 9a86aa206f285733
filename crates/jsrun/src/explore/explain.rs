//! Says in one sentence what a schedule did.

use jsrun_host::Frame;
use jsrun_loop::{Id, Kind, LONGEST_TIME_TO_FRAME};
use jsrun_sim::{Choice, Deviation, Fact, Step, Unvaried, ordinal};

use super::difference::{self, Difference};
use super::notes::Site;
use super::run::Run;

/// The reason of the outcome that the plain virtual clock gives.
pub(super) const PLAIN: &str = "Nothing was delayed.";

/// Why `run` ends otherwise than `plain`.
pub(super) fn reason(run: &Run, plain: &Run) -> String {
    let (ours, usual) = (&run.found.schedule.deviations, plain.found.schedule.deviations.first());
    // The plain run's one deviation is the wait for the entry script's 1 ms timers.
    let is_early = usual.is_some_and(|usual| ours.iter().all(|it| it.point != usual.point));
    let early = is_early.then(|| "the first timers phase came within the same millisecond".into());
    let steps = run.trail.steps.iter().enumerate();
    let causes = steps.filter_map(|(index, step)| match step.fact {
        Fact::Taken(deviation, subject) if Some(&deviation) != usual => {
            Some(run.cause(index, deviation, subject))
        }
        _ => None,
    });
    let causes: Vec<String> = early.into_iter().chain(causes).collect();
    let mut sentence = match causes.split_last() {
        None => return PLAIN.into(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    };
    if ["the ", "a ", "every ", "worker "].iter().any(|word| sentence.starts_with(word)) {
        sentence[..1].make_ascii_uppercase();
    }
    // A fault or a cut changes what callbacks are given, and their order then says nothing more.
    let is_told =
        ours.iter().any(|it| it.point.choice.is_fault() || it.point.choice == Choice::Cut);
    match difference::find(run, plain).filter(|_| !is_told) {
        Some(difference) => {
            format!("{sentence}, so {}.", run.effect(&difference, plain, &causes.concat()))
        }
        None => sentence + ".",
    }
}

/// What a run depended on beyond the search's reach: each kind, and a clause for it.
pub(super) fn unvaried(
    run: &Run,
    is_simplest: bool,
) -> impl Iterator<Item = (&'static str, String)> {
    run.trail.steps.iter().enumerate().filter_map(move |(index, step)| {
        let of_program = |what| Some((what, format!("the program {what}")));
        let what = match step.fact {
            Fact::DependsOn(Unvaried::Randomness) => {
                "draws random numbers, and only a few seeds were tried; --seed fixes one"
            }
            Fact::DependsOn(Unvaried::ManyReadings) => {
                "reads a clock many times, and only the first few readings were varied"
            }
            Fact::DependsOn(Unvaried::ManyDates) => {
                "reads the date after many others have; --now fixes it"
            }
            Fact::DependsOn(Unvaried::Stamps) => {
                "reads a time that was not varied, such as when a file was changed"
            }
            Fact::DependsOn(Unvaried::Steps) => {
                "has a copy or a recursive mkdir or rm race another operation, which never saw it half done"
            }
            Fact::DependsOn(Unvaried::Footing) => {
                "closes a file or changes folder while an operation that may need it is under way"
            }
            Fact::DependsOn(Unvaried::Collection) => "depends on when garbage is collected",
            Fact::DependsOn(Unvaried::Usage) => "reads how much of the machine is in use",
            Fact::DependsOn(Unvaried::Network) => {
                "uses the network, and only some of the ways for bytes to arrive were tried"
            }
            Fact::DependsOn(Unvaried::Rest) => {
                "was stopped at the limit of a run, and the program might have ended later"
            }
            Fact::DependsOn(Unvaried::Frames) => {
                "asks for a frame, and only some moments for it were tried"
            }
            Fact::DependsOn(Unvaried::Idleness) => {
                "waits for the page to be idle, which a browser may find later"
            }
            Fact::DependsOn(Unvaried::SharedMemory) => {
                return of_program("shares memory between threads, and the order of its reads and writes was not varied in full");
            }
            Fact::DependsOn(Unvaried::WorkerSpeed) => {
                return of_program("races a worker against timers, clocks or files, and only some of its speeds were tried");
            }
            Fact::DependsOn(Unvaried::WorkerOutput) => {
                return of_program("has a worker that both prints and sends, or prints to both streams, which in Node may overtake one another");
            }
            // One sample changed the outcome, so others may too.
            Fact::Taken(deviation, _) if is_simplest => match deviation.point.choice {
                Choice::Turn => "reads the date, on which the outcome depends; --now fixes it",
                Choice::Fraction => {
                    "reads a clock, and the outcome depends on the fraction of a millisecond"
                }
                Choice::StartUp => {
                    "reads a clock, and the outcome depends on how long the process took to start"
                }
                Choice::Issue => {
                    return of_program("depends on which process id, port or temporary name it gets");
                }
                _ => return None,
            },
            _ => return None,
        };
        Some((what, format!("{} {what}", run.step(index))))
    })
}

impl Run {
    fn cause(&self, index: usize, deviation: Deviation, subject: Option<Id>) -> String {
        let (millis, Step { turn, .. }) = (deviation.option, self.trail.steps[index]);
        let (running, line) = (self.turn(turn), self.step(index));
        let subject = |kind| subject.map(|id| self.work(id, kind)).unwrap_or_default();
        let operation = subject(Kind::Request);
        let next = self.trail.turns.get(turn + 1).and_then(|turn| turn.work);
        let next_timer = next.filter(|work| work.1 == Kind::Timer).map(|_| self.turn(turn + 1));
        match deviation.point.choice {
            Choice::TimersPhase if deviation.point.index == 0 && turn == 0 => {
                format!("{millis} ms passed before the first timers phase")
            }
            Choice::TimersPhase if let Some(next) = next_timer => {
                format!("the timers phase that ran {next} began {millis} ms late")
            }
            Choice::TimersPhase => format!("a timers phase after {running} began {millis} ms late"),
            Choice::TimerStart => {
                format!("{millis} ms passed before {} was started", subject(Kind::Timer))
            }
            Choice::Submit => format!("{millis} ms passed before {operation} began"),
            Choice::Latency => format!("the loop waited {millis} ms for {operation}"),
            Choice::Completion if operation.is_empty() => {
                let requests = self.trail.turns[turn + 1..].iter().filter_map(|turn| turn.work);
                let mut late = requests.filter(|work| work.1 == Kind::Request);
                let late = late.next().map(|(id, kind)| self.work(id, kind));
                format!("{} missed a poll phase", late.as_deref().unwrap_or("a file operation"))
            }
            Choice::Completion => format!("{operation} finished ahead of an older operation"),
            Choice::Reading => format!("{millis} ms passed before {line} read a clock"),
            Choice::Fraction => format!("{line} read a clock at the very end of a millisecond"),
            Choice::Turn => {
                format!("a new second, day and year began {millis} ms after {line} read the date")
            }
            Choice::Drift if let (1, Some(next)) = (millis, next_timer) => {
                format!("the wait for {next} ended 1 ms late")
            }
            Choice::Drift if millis == 1 => format!("the wait after {running} ended 1 ms late"),
            Choice::Drift => format!("every wait after {running} ended 1 ms late"),
            Choice::Pause => format!("{operation} opened its file and did not yet write"),
            Choice::Seed => format!("the random numbers had the seed {millis}"),
            Choice::Effect => format!("{operation} reached its file first"),
            Choice::Work if line == running => {
                format!("the computing in {running} took {millis} ms")
            }
            Choice::Work => format!("the computing before {line} took {millis} ms"),
            Choice::Bulk => format!("{operation} took {millis} ms, given its size"),
            Choice::Frame => {
                format!(
                    "the frame that {line} asked for came after {} ms",
                    LONGEST_TIME_TO_FRAME - millis
                )
            }
            Choice::StartUp => "the process took 50 ms to start".into(),
            Choice::Issue => {
                "the system gave out other process ids, ports and temporary names".into()
            }
            Choice::Drain => {
                "a worker's exit was seen first, and came with its last messages in one callback"
                    .into()
            }
            Choice::Arrival
            | Choice::Cut
            | Choice::Refusal
            | Choice::Reset
            | Choice::Stall
            | Choice::Thread
            | Choice::Launch => self.notes.mishaps.get(&deviation).cloned().unwrap_or_default(),
        }
    }

    fn effect(&self, difference: &Difference, plain: &Self, causes: &str) -> String {
        let ran = |turn: usize| {
            let name = self.turn(turn);
            // The only work that the causes name needs no name again.
            let is_named = causes.contains(&name) && causes.matches(" of ").count() == 1;
            let subject = if is_named { "it" } else { &name };
            let is_timer = self.trail.turns[turn].work.is_some_and(|work| work.1 == Kind::Timer);
            format!("{subject} {}", if is_timer { "was due and ran" } else { "ran" })
        };
        match *difference {
            Difference::Swapped([early, late]) => {
                format!("{} before {}", ran(early), self.turn(late))
            }
            Difference::Added(turn, Some(late)) => {
                format!("{} before {}", ran(turn), plain.turn(late))
            }
            Difference::Added(turn, None) => format!("{} before the program ended", ran(turn)),
            Difference::Missing(turn) => format!("{} never ran", plain.turn(turn)),
            Difference::Reading { step, since, gap, usual } => {
                let since = since.map_or("the start".into(), |step| self.step(step) + " did");
                let (gap, usual) = (gap.as_millis(), usual.as_millis());
                format!("{} read the clock {gap} ms after {since}, not {usual} ms", self.step(step))
            }
        }
    }

    /// The line at which a step was taken, or else the callback.
    fn step(&self, index: usize) -> String {
        let site = self.notes.steps.get(index).and_then(Option::as_ref);
        site.map_or_else(|| self.turn(self.trail.steps[index].turn), place)
    }

    fn turn(&self, index: usize) -> String {
        match self.trail.turns[index].work {
            Some((id, kind)) => self.work(id, kind),
            None if index == 0 => "the entry script".into(),
            None => "the end of the loop".into(),
        }
    }

    fn work(&self, id: Id, kind: Kind) -> String {
        let origin = self.notes.origins.get(&id);
        let is_internal = origin.is_some_and(|it| it.is_internal);
        let noun = match kind {
            Kind::Timer if is_internal => "internal timer",
            Kind::Timer => "timer",
            Kind::Immediate if is_internal => "internal immediate",
            Kind::Immediate => "immediate",
            Kind::Task => "task",
            Kind::Frame => "frame callback",
            Kind::Request => {
                origin.map(|it| &*it.api).filter(|it| !it.is_empty()).unwrap_or("operation")
            }
            Kind::Handle => match origin.and_then(|it| it.label) {
                Some("MessagePort") => "message",
                Some("Worker") => "worker's event",
                Some("AtomicsWait") => "Atomics.waitAsync",
                _ => "socket",
            },
            Kind::Tick | Kind::Deferred | Kind::Close => "callback",
        };
        let Some(origin) = origin else { return format!("a built-in's {noun}") };
        match self.notes.made.get(&origin.lines()) {
            Some(2..) => format!("the {} {noun} of {}", ordinal(origin.ordinal + 1), place(origin)),
            _ => format!("the {noun} of {}", place(origin)),
        }
    }
}

fn place(site: &Site) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let line = |Frame { path, line, .. }: &Frame| {
        format!("{}:{line}", path.strip_prefix(&here).unwrap_or(path).display())
    };
    match &site.caller {
        Some(caller) => format!("{} (via {})", line(caller), line(&site.frame)),
        None => line(&site.frame),
    }
}
