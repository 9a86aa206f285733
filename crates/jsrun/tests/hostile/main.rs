//! Calls every built-in with hostile arguments: none may panic, abort or hang.
//!
//! `JSRUN_SEEDS=1..200 cargo test --test hostile` tries more seeds. Each call is printed before it
//! is made, so after an abort `-- --nocapture` shows the culprit in the last line.

mod folder;
mod peers;

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{env, fs, thread};

use jsrun::fs::Timestamp;
use jsrun::{Clock, Entry, Error, Handle, Model, Outcome, Overlay, Runtime, Stream};

use folder::Folder;
use peers::Peers;

/// A call may loop for ever, as in Node, so long as it can be interrupted after this long.
const SLOW: Duration = Duration::from_millis(500);
const HUNG: Duration = Duration::from_secs(60);
/// A runtime that is hard to use after some tampering is replaced within this many calls.
const CALLS_IN_A_RUNTIME: usize = 1500;

/// What a runtime has around it. It never has the process's environment.
#[derive(Clone, Copy)]
enum World {
    /// The virtual clock and files in memory, where a seed repeats exactly.
    Simulated(Model),
    /// The real clock, the disk and sockets, where I/O ends when it will.
    Real,
}

#[test]
fn under_node() {
    seeds().for_each(|seed| attack(World::Simulated(Model::Node), seed));
}

#[test]
fn under_the_browser_model() {
    seeds().for_each(|seed| attack(World::Simulated(Model::Browser), seed));
}

#[test]
fn on_the_real_clock_with_files_and_sockets() {
    seeds().for_each(|seed| attack(World::Real, seed));
}

fn seeds() -> Range<u64> {
    let seeds = env::var("JSRUN_SEEDS").unwrap_or("0..1".into());
    let (first, end) = seeds.split_once("..").expect("JSRUN_SEEDS is a range such as 1..200");
    first.parse().unwrap()..end.parse().unwrap()
}

fn attack(world: World, seed: u64) {
    let (progress, heard) = mpsc::channel();
    let attacker = thread::Builder::new().stack_size(jsrun::STACK_SIZE).spawn(move || {
        let mut next = Some(0);
        while let Some(first) = next {
            next = attack_from(first, world, seed, &progress);
        }
    });
    watch(&heard);
    attacker.unwrap().join().unwrap();
}

/// Interrupts whichever runtime goes quiet, until the attacker ends.
fn watch(heard: &Receiver<Option<Handle>>) {
    let (mut busy, mut silence) = (None, Duration::ZERO);
    loop {
        match heard.recv_timeout(SLOW) {
            Ok(handle) => (busy, silence) = (handle, Duration::ZERO),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let Some(handle) = &busy else { continue };
                eprintln!("slow");
                handle.interrupt();
                silence += SLOW;
                assert!(silence < HUNG, "the last call cannot be interrupted");
            }
        }
    }
}

/// Attacks the targets from `first` on in one runtime, and says where the next should go on.
fn attack_from(
    first: usize,
    world: World,
    seed: u64,
    progress: &Sender<Option<Handle>>,
) -> Option<usize> {
    progress.send(None).unwrap();
    let mut runtime = armed(world, seed << 16 | first as u64);
    let attacker = runtime.eval("attacker").unwrap();
    let attacker = runtime.run_until_settled(&attacker).unwrap();
    let mut targets: Vec<(usize, String)> =
        runtime.get::<Vec<_>>(&attacker, "names").unwrap().into_iter().enumerate().collect();
    assert!(targets.len() > 200, "the walk found only {targets:?}");
    fastrand::Rng::with_seed(seed).shuffle(&mut targets);

    for (step, (target, name)) in targets.iter().enumerate().skip(first) {
        if step - first == CALLS_IN_A_RUNTIME {
            return Some(step);
        }
        eprintln!("seed {seed}, step {step}: {name}");
        progress.send(Some(runtime.handle())).unwrap();
        let called = runtime.call::<()>(&attacker, "strike", (target,));
        match called.and_then(|()| runtime.tick()) {
            Ok(Outcome::Exited(_) | Outcome::Interrupted(_))
            | Err(Error::Exited(_) | Error::Interrupted(_) | Error::Uncaught { .. }) => {
                return Some(step + 1);
            }
            Ok(_) => {}
            Err(error) => panic!("{name}: {error}"),
        }
    }
    None
}

/// A runtime that holds a promise of the `attacker`.
fn armed(world: World, seed: u64) -> Runtime {
    let discard = |_: Stream, _: &[u8]| Ok(());
    let builder = Runtime::builder().seed(seed).output(discard).max_call_depth(500);
    let mut addresses = None;
    let builder = match world {
        World::Simulated(model) => {
            let files = Arc::new(Overlay::empty(Timestamp::default()));
            builder.model(model).clock(Clock::VIRTUAL).file_system(files)
        }
        World::Real => {
            let peers = Peers::new();
            addresses = Some(peers.describe());
            builder
                .file_system(Arc::new(Folder::new()))
                .allow_network_if(move |it| peers.include(it))
        }
    };
    let mut runtime = builder.build().unwrap();
    runtime.set_global("peers", addresses).unwrap();
    let source = ["values", "attacker"].map(|name| {
        fs::read_to_string(format!("{}/tests/hostile/{name}.js", env!("CARGO_MANIFEST_DIR")))
    });
    let entry = Entry::Eval(source.map(Result::unwrap).concat());
    runtime.run_main(&entry, Some(Duration::ZERO)).unwrap();
    runtime
}
