//! The options that every command shares.

use std::time::Duration;

use clap::ValueEnum;

use crate::node_flags::NodeFlags;
use crate::{memory, units};

/// How to run a script.
#[derive(clap::Args, Clone, Default)]
pub struct Options {
    /// Uses a clock that jumps whenever the loop would sleep
    #[arg(global = true, long = "virtual")]
    pub virtual_clock: bool,
    /// Starts the virtual clock at this date, such as 2030-01-01 (implies --virtual)
    #[arg(global = true, long, value_name = "DATE", value_parser = units::date)]
    pub now: Option<i64>,
    /// How long a hop of the simulated network or a file operation takes, such as 20ms (implies
    /// --virtual)
    #[arg(global = true, long, value_name = "DURATION", value_parser = units::duration)]
    pub latency: Option<Duration>,
    /// Seeds Math.random
    #[arg(global = true, long, value_name = "N")]
    pub seed: Option<u64>,
    /// Whose rules of order apply
    #[arg(global = true, long, value_enum)]
    pub model: Option<Model>,
    /// Repeats a run that `explore` found, on the virtual clock and leaving files as they are
    #[arg(global = true, long, value_name = "SCHEDULE")]
    pub replay: Option<jsrun::Schedule>,
    /// Stops at this loop time, such as 2h, with exit code 0
    #[arg(global = true, long, value_name = "DURATION", value_parser = units::duration)]
    pub until: Option<Duration>,
    /// Stops after this much real time, such as 5s, with exit code 124
    #[arg(global = true, long, value_name = "DURATION", value_parser = units::duration)]
    pub timeout: Option<Duration>,
    /// Ends the script if the process grows past this, such as 512MB [default: 4GB, or three
    /// quarters of what the system allows]
    #[arg(global = true, long, value_name = "SIZE", value_parser = units::size)]
    pub max_memory: Option<u64>,
    /// Says what was still pending at exit, at --until or --timeout, or on Ctrl-C
    #[arg(global = true, long)]
    pub why: bool,
    #[command(flatten)]
    pub node: NodeFlags,
}

#[derive(Clone, Copy, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Node 26 (the default)
    Node,
    /// Node 10: no ticks or microtasks between timers of one list, or between immediates
    Node10,
    /// The HTML standard's timers, in a classic script
    Browser,
}

impl From<Model> for jsrun::Model {
    fn from(model: Model) -> Self {
        match model {
            Model::Node => Self::Node,
            Model::Node10 => Self::Node10,
            Model::Browser => Self::Browser,
        }
    }
}

impl Options {
    pub fn clock(&self) -> jsrun::Clock {
        match self.now {
            Some(start) => jsrun::Clock::Virtual { start },
            None if self.virtual_clock || self.latency.is_some() || self.replay.is_some() => {
                jsrun::Clock::VIRTUAL
            }
            None => jsrun::Clock::Real,
        }
    }

    /// The arguments that give these options to another jsrun, whose time the caller limits.
    pub fn for_child(&self) -> Vec<String> {
        let Self {
            virtual_clock,
            now,
            latency,
            seed,
            model,
            replay,
            until,
            max_memory,
            timeout: _,
            why,
            node,
        } = self;
        let now = now.and_then(|now| jiff::Timestamp::from_millisecond(now).ok());
        let arguments = [
            virtual_clock.then(|| "--virtual".into()),
            why.then(|| "--why".into()),
            now.map(|now| format!("--now={now}")),
            latency.map(|latency| format!("--latency={}", humantime::format_duration(latency))),
            seed.map(|seed| format!("--seed={seed}")),
            model.and_then(|model| {
                Some(format!("--model={}", model.to_possible_value()?.get_name()))
            }),
            replay.as_ref().map(|schedule| format!("--replay={schedule}")),
            max_memory.map(|bytes| format!("--max-memory={bytes}B")),
            until.map(|until| format!("--until={}", humantime::format_duration(until))),
        ];
        arguments.into_iter().flatten().chain(node.for_child()).collect()
    }

    /// A runtime with all that `node` would give a script.
    pub fn builder(&self) -> jsrun::Builder {
        let builder = jsrun::Runtime::builder().clock(self.clock());
        let builder = builder.allow_files().allow_network().allow_environment().allow_children();
        let builder = builder.allow_threads().flags(self.node.for_runtime());
        let builder = builder.model(self.model.map(Into::into).unwrap_or_default());
        let builder = self.replay.iter().cloned().fold(builder, jsrun::Builder::replay);
        let builder = self.latency.into_iter().fold(builder, jsrun::Builder::latency);
        let builder = builder.memory_limit(memory::memory_limit(self.max_memory));
        self.seed.into_iter().fold(builder, jsrun::Builder::seed)
    }
}
