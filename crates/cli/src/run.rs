//! `jsrun FILE`.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use jsrun::system::{self, Signal};
use jsrun::{Builder, Clock, Entry, Error, Outcome, Runtime};

use crate::ending::{Ending, code_of, report_error, report_timeout};
use crate::options::Options;
use crate::script::Script;
use crate::trace::{Tracer, why};
use crate::watchdog::Watchdog;

/// On the real clock, code that still blocks the loop this long after `--until` is interrupted.
const UNTIL_GRACE: Duration = Duration::from_millis(250);

pub fn run(script: &Script, options: &Options) -> u8 {
    let code = run_with(options.builder(), script, options, None);
    if let Some(advice) = (code != 0).then(|| crate::advice::on_missing(script)).flatten() {
        crate::text::say(&advice);
    }
    code
}

pub fn run_with(
    builder: Builder,
    script: &Script,
    options: &Options,
    tracer: Option<&Tracer>,
) -> u8 {
    let ending = script.entry(options.timeout).and_then(|entry| {
        let mut runtime = builder.argv(script.argv()).build()?;
        let ending = run_to_end(&mut runtime, &entry, options, tracer);
        // The process is about to end, and freeing a large heap first would only delay it.
        std::mem::forget(runtime);
        ending
    });
    let ending = ending.unwrap_or_else(|error| {
        let ending = Ending::Failed(report_error(&error));
        tracer.inspect(|tracer| tracer.end(ending, Duration::ZERO));
        ending
    });
    ending.code()
}

fn run_to_end(
    runtime: &mut Runtime,
    entry: &Entry,
    options: &Options,
    tracer: Option<&Tracer>,
) -> Result<Ending, Error> {
    let started = Instant::now();
    tracer.inspect(|tracer| tracer.follow(runtime, options.clock()));
    if options.why {
        runtime.track_unfinished();
    }
    let signal =
        watch(runtime, options, tracer).map_err(|error| Error::Start(error.to_string()))?;
    let outcome = runtime.run_main(entry, options.until);
    let workers = runtime.stop_workers();

    let timeout = options.timeout.filter(|&timeout| started.elapsed() >= timeout);
    let ending = match (&outcome, signal.get()) {
        (Err(error), _) => Ending::Failed(code_of(error)),
        (_, Some(&signal)) => Ending::Signal(signal),
        (Ok(Outcome::Exited(code)), _) => Ending::Exited(*code as u8),
        (Ok(Outcome::Interrupted(_)), _) if timeout.is_some() => Ending::TimedOut,
        (Ok(_), _) => Ending::Until,
    };
    tracer.inspect(|tracer| tracer.end(ending, runtime.now()));
    let frames = if let Ok(Outcome::Interrupted(frames)) = &outcome { &frames[..] } else { &[] };
    match (&outcome, ending, timeout) {
        (Err(error), ..) => _ = report_error(error),
        (_, Ending::TimedOut, Some(timeout)) if !options.why => {
            let mut busy = workers.iter().map(|worker| &worker.frames[..]);
            let elsewhere = busy.find(|frames| !frames.is_empty()).filter(|_| frames.is_empty());
            report_timeout(timeout, elsewhere.unwrap_or(frames));
        }
        _ => {}
    }
    if options.why && !matches!(outcome, Err(Error::Load(_))) {
        let report = why::report(&runtime.unfinished(frames), ending, runtime.now());
        writeln!(anstream::stderr(), "{report}").ok();
    }
    Ok(ending)
}

/// Arranges to stop the script from outside, and gives the place where a signal that does is noted.
fn watch(
    runtime: &Runtime,
    options: &Options,
    tracer: Option<&Tracer>,
) -> io::Result<Arc<OnceLock<Signal>>> {
    let watchdog = || Watchdog { handle: runtime.handle(), tracer: tracer.cloned() };
    if let Some(timeout) = options.timeout {
        watchdog().stop_after(timeout, Ending::TimedOut)?;
    }
    if let Some(until) = options.until.filter(|_| options.clock() == Clock::Real) {
        watchdog().stop_after(until.saturating_sub(runtime.now()) + UNTIL_GRACE, Ending::Until)?;
    }
    let received = Arc::new(OnceLock::new());
    // With nothing left to write, a signal may as well end the process at once.
    if options.why || tracer.is_some() {
        let (watchdog, received) = (watchdog(), Arc::clone(&received));
        system::on_stop_request(move |signal| {
            watchdog.stop(Ending::Signal(*received.get_or_init(|| signal)));
        })?;
    }
    Ok(received)
}
