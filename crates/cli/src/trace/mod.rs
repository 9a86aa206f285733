//! `jsrun trace` and `--why`. Each format is a [`View`] that writes as events come.

mod ancestry;
mod filter;
mod fit;
mod html;
mod json;
mod perfetto;
mod text;
mod timeline;
mod tracer;
pub mod why;
mod words;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use jsrun::trace::Record;
use jsrun::{Builder, Clock, Output, StandardOutput, Stream, Thread};
use serde::Serialize;

use crate::ending::Ending;
use crate::options::{Model, Options};
use crate::script::{Script, is_script};
pub use timeline::Timeline;
pub use tracer::Tracer;

/// The arguments of `jsrun trace`.
#[derive(clap::Args)]
pub struct TraceArgs {
    /// How to show it [default: text, or what the name given to -o suggests]
    #[arg(short, long, value_enum)]
    format: Option<Format>,
    /// Writes the trace to this file, and leaves standard output to the script
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Also shows each call being pushed and popped, and each await, as a page always does
    #[arg(long)]
    calls: bool,
    /// In text, shows each tick and microtask inside packages, and their own lines
    #[arg(long)]
    unfold: bool,
    #[command(flatten)]
    pub script: Script,
    #[command(flatten)]
    filter: filter::Filter,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A timeline to read, with the script's output in place
    Text,
    /// One object a line
    Json,
    /// Chrome trace events, for ui.perfetto.dev
    Perfetto,
    /// One page to step through, which works offline
    Html,
}

/// What was run.
#[derive(Serialize)]
struct Header {
    script: String,
    clock: &'static str,
    model: Model,
}

/// A change of the thread whose records come.
#[derive(Clone, Copy)]
enum Turn<'a> {
    /// What follows is of the thread with this number.
    To(u32),
    /// That is a worker, which starts at this time.
    Start(&'a Thread, f64),
    /// That is a worker, which has ended.
    End,
}

/// One format. Times are milliseconds on the loop's clock.
trait View: Send {
    fn begin(&mut self, header: &Header, out: &mut dyn Write) -> io::Result<()>;
    fn record(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()>;
    fn turn(&mut self, turn: Turn<'_>, out: &mut dyn Write) -> io::Result<()>;
    /// A filter leaves this one out.
    fn skip(&mut self, _: &Record<'_>, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
    fn end(&mut self, ending: Ending, time: f64, out: &mut dyn Write) -> io::Result<()>;
}

/// `execute` runs the script and gives its exit code.
pub fn run(
    args: &TraceArgs,
    options: &Options,
    execute: fn(Builder, &Script, &Options, Option<&Tracer>) -> u8,
) -> io::Result<u8> {
    let TraceArgs { format, output, calls, unfold, script, filter } = args;
    if script.is_absent() && io::stdin().is_terminal() {
        return Err(io::Error::other("trace needs a script; in the REPL, use .trace on"));
    }
    let output = output.as_deref().filter(|path| *path != Path::new("-"));
    let format = format.unwrap_or_else(|| output.map_or(Format::Text, Format::suggested_by));
    if filter.is_set() && matches!(format, Format::Html | Format::Perfetto) {
        return Err(io::Error::other("filters are for text and json; a page has its own search"));
    }
    let builder = match output {
        Some(_) => options.builder(),
        None => options.builder().output(InTrace { format, standard: StandardOutput::default() }),
    };
    let colours = output.is_none() && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let terminal = StandardOutput::default().terminal(Stream::Out).filter(|_| output.is_none());
    let view: Box<dyn View> = match format {
        Format::Text => Box::new(text::Text::new(colours, terminal, *unfold)),
        Format::Json => Box::new(json::Json::default()),
        Format::Perfetto => Box::new(perfetto::Perfetto::default()),
        Format::Html => Box::new(html::Html::default()),
    };
    let view = filter.around(view)?;
    let out: Box<dyn Write + Send> = match output {
        Some(path) => Box::new(create(path, script)?),
        None if io::stdout().is_terminal() => Box::new(io::stdout()),
        None => Box::new(io::BufWriter::new(io::stdout())),
    };
    let calls = *calls || format == Format::Html;
    let tracer = Tracer::begin(view, out, &Header::new(script, options), calls)?;
    let code = execute(builder, script, options, Some(&tracer));
    match tracer.failure() {
        // The reader has all that it wanted, as with `| head`.
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(0),
        failure => failure.map_or(Ok(code), Err),
    }
}

fn create(path: &Path, script: &Script) -> io::Result<io::BufWriter<File>> {
    let refuse = |reason: &dyn std::fmt::Display| {
        io::Error::other(format!("cannot write the trace to {}: {reason}", path.display()))
    };
    let real = |path: &Path| path.canonicalize().ok();
    if script.file().and_then(|file| real(file.as_ref())).is_some_and(|f| Some(f) == real(path)) {
        return Err(refuse(&"that is the script"));
    }
    // The script may be named without its extension, or be one that it loads.
    if is_script(path) && path.is_file() {
        return Err(refuse(&"that would replace a script"));
    }
    // `/dev/stdout` and its like may lead to a file that the shell has opened for this.
    if path.is_file()
        && !path.starts_with("/dev")
        && !is_trace(path).map_err(|error| refuse(&error))?
    {
        return Err(refuse(&"that would replace a file that is no trace; delete it first"));
    }
    File::create(path).map(io::BufWriter::new).map_err(|error| refuse(&error))
}

/// Whether a file is empty, or starts as one of the formats does.
fn is_trace(path: &Path) -> io::Result<bool> {
    const MARKS: [(&str, &str); 5] = [
        ("     time  loop  phase ", "what happens"),
        ("     time  task  step ", "what happens"),
        (r#"{"event":"start","version":"#, r#""script":"#),
        (r#"{"displayTimeUnit":"ms","traceEvents":["#, r#""name":"jsrun "#),
        ("<!doctype html>", "<title>jsrun trace</title>"),
    ];
    let mut start = Vec::new();
    File::open(path)?.take(4096).read_to_end(&mut start)?;
    let start = String::from_utf8_lossy(&start);
    let fits = |(first, later): &(&str, &str)| start.starts_with(first) && start.contains(later);
    Ok(start.is_empty() || MARKS.iter().any(fits))
}

impl Format {
    fn suggested_by(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Self::Html,
            Some("json" | "jsonl" | "ndjson") => Self::Json,
            _ => Self::Text,
        }
    }
}

impl Header {
    fn new(script: &Script, options: &Options) -> Self {
        let unnamed = if script.code().is_some() { "[eval]" } else { "[stdin]" };
        Self {
            script: script.file().unwrap_or(unnamed).into(),
            clock: if options.clock() == Clock::Real { "real" } else { "virtual" },
            model: options.model.unwrap_or(Model::Node),
        }
    }
}

/// The script's output while the trace has standard output. The text view shows both streams.
struct InTrace {
    format: Format,
    standard: StandardOutput,
}

impl Output for InTrace {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if stream == Stream::Err && self.format != Format::Text {
            self.standard.write(stream, bytes)?;
        }
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        self.standard.flush()
    }
}
