//! Chrome trace events: a track of phases, a track of callbacks, and an arrow to each callback from
//! where it was queued. Each thread is a process, so that its tracks stay together.

use std::collections::HashMap;
use std::io::{self, Write};

use jsrun::trace::{Event, Id, Record, Work};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Header, Turn, View, words};
use crate::ending::Ending;
use crate::options::Model;

#[derive(Clone, Copy)]
enum Track {
    Phases = 1,
    Callbacks = 2,
    Lists = 3,
}

#[derive(Default)]
pub(super) struct Perfetto {
    lane: Lane,
    others: HashMap<u32, Lane>,
}

/// One thread's tracks.
#[derive(Default)]
struct Lane {
    /// Of the latest entry. Each is later than the last, so that on the virtual clock, where
    /// callbacks take no time, slices still nest and keep their order.
    nanos: u64,
    thread: u32,
    open_phases: usize,
    open_callbacks: usize,
    /// The arrow that ends at each waiting callback.
    flows: HashMap<Id, u64>,
    last_flow: u64,
    /// A browser has neither phases nor lists.
    is_browser: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    ph: char,
    name: &'a str,
    cat: &'static str,
    ts: f64,
    pid: u64,
    tid: u8,
    #[serde(flatten)]
    rest: Value,
}

impl Lane {
    fn put(
        &mut self,
        (ph, track): (char, Track),
        name: &str,
        rest: Value,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.nanos += 1;
        let ts = self.nanos as f64 / 1000.0;
        let entry = Entry {
            ph,
            name,
            cat: "jsrun",
            ts,
            pid: u64::from(self.thread) + 1,
            tid: track as u8,
            rest,
        };
        write!(out, ",\n{}", serde_json::to_string(&entry)?)
    }

    fn mark(
        &mut self,
        track: Track,
        name: &str,
        args: Value,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.put(('i', track), name, json!({ "s": "t", "args": args }), out)
    }

    fn close(&mut self, track: Track, count: usize, out: &mut dyn Write) -> io::Result<()> {
        (0..count).try_for_each(|_| self.put(('E', track), "", json!({}), out))
    }

    fn leave_phase(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let open = std::mem::take(&mut self.open_phases);
        self.close(Track::Phases, open, out)
    }

    /// An arrow has to start inside a slice, so queuing gets one of its own.
    fn queue(&mut self, work: &Work, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        self.last_flow = self.last_flow.max(u64::from(self.thread) << 32) + 1;
        self.flows.insert(work.id, self.last_flow);
        let name = format!("queue {}", words::title(work));
        self.put(('B', Track::Callbacks), &name, json!({ "args": record }), out)?;
        self.put(('s', Track::Callbacks), "queued", json!({ "id": self.last_flow }), out)?;
        self.close(Track::Callbacks, 1, out)
    }

    fn reach(&mut self, time: f64) {
        self.nanos = self.nanos.max((time * 1e6).round() as u64);
    }

    fn name_tracks(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let tracks = [
            (Track::Phases, if self.is_browser { "loop" } else { "phases" }),
            (Track::Callbacks, "callbacks"),
            (Track::Lists, "timer lists"),
        ];
        tracks.into_iter().take(if self.is_browser { 2 } else { 3 }).try_for_each(
            |(track, name)| {
                self.put(('M', track), "thread_name", json!({ "args": { "name": name } }), out)
            },
        )
    }

    fn record(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        self.reach(record.time);
        match record.event {
            event if self.is_browser && words::is_of_libuv(event) => Ok(()),
            Event::Phase { phase } => {
                self.leave_phase(out)?;
                self.open_phases = 1;
                self.put(('B', Track::Phases), phase, json!({}), out)
            }
            Event::Drained => self.leave_phase(out),
            Event::Iteration { number } => {
                self.leave_phase(out)?;
                self.mark(Track::Phases, "iteration", json!({ "number": number }), out)
            }
            Event::Queue(work) if !work.kind.is_timed() => self.queue(work, record, out),
            Event::Arm { work, .. } => self.queue(work, record, out),
            Event::Run { work, .. } => {
                self.open_callbacks += 1;
                let name = words::title(work);
                self.put(('B', Track::Callbacks), &name, json!({ "args": record }), out)?;
                let Some(flow) = self.flows.remove(&work.id) else { return Ok(()) };
                self.put(('f', Track::Callbacks), "queued", json!({ "id": flow, "bp": "e" }), out)
            }
            Event::Done { .. } => {
                let open = std::mem::take(&mut self.open_callbacks);
                self.close(Track::Callbacks, open, out)
            }
            Event::Cancel { work, .. } => {
                self.flows.remove(&work.id);
                let name = format!("cancel {}", words::title(work));
                self.mark(Track::Callbacks, &name, json!(record), out)
            }
            Event::Status { work, status } => {
                let name = format!("{}: {status}", words::label(work));
                self.mark(Track::Callbacks, &name, json!(record), out)
            }
            Event::Output { .. } => self.mark(Track::Callbacks, "output", json!(record), out),
            Event::Throw { .. } => self.mark(Track::Callbacks, "throw", json!(record), out),
            Event::Reason(reason) => self.mark(Track::Phases, &reason.text, json!(record), out),
            Event::Call(call) => {
                self.open_callbacks += 1;
                self.put(('B', Track::Callbacks), &call.name, json!({ "args": record }), out)
            }
            Event::Return(_) => {
                self.open_callbacks -= 1;
                self.close(Track::Callbacks, 1, out)
            }
            event => match words::list_change(event) {
                Some(change) => self.mark(Track::Lists, &change, json!(record), out),
                None => Ok(()),
            },
        }
    }

    fn close_all(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let open = std::mem::take(&mut self.open_callbacks);
        self.close(Track::Callbacks, open, out)?;
        self.leave_phase(out)
    }
}

fn process(thread: u32, name: &str) -> Value {
    let pid = u64::from(thread) + 1;
    json!({ "ph": "M", "name": "process_name", "pid": pid, "args": { "name": name } })
}

impl View for Perfetto {
    fn begin(&mut self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        self.lane.is_browser = matches!(header.model, Model::Browser);
        let process = process(0, &format!("jsrun {}", header.script));
        write!(out, "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{process}")?;
        self.lane.name_tracks(out)
    }

    fn record(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        self.lane.record(record, out)
    }

    fn turn(&mut self, turn: Turn<'_>, out: &mut dyn Write) -> io::Result<()> {
        match turn {
            Turn::To(thread) => {
                let next =
                    self.others.remove(&thread).unwrap_or(Lane { thread, ..Lane::default() });
                let last = std::mem::replace(&mut self.lane, next);
                self.others.insert(last.thread, last);
                Ok(())
            }
            Turn::Start(thread, time) => {
                write!(out, ",\n{}", process(thread.id, &thread.to_string()))?;
                self.lane.reach(time);
                self.lane.name_tracks(out)
            }
            Turn::End => {
                self.lane.flows = HashMap::new();
                self.lane.close_all(out)
            }
        }
    }

    fn end(&mut self, ending: Ending, time: f64, out: &mut dyn Write) -> io::Result<()> {
        self.lane.reach(time);
        self.lane.close_all(out)?;
        self.lane.mark(Track::Phases, &ending.to_string(), json!({}), out)?;
        writeln!(out, "\n]}}")
    }
}
