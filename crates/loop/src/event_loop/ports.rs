//! Message ports, which the poll phase visits in order of age after its other I/O (rule 28).

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::EventLoop;
use crate::{Host, Id, Notice, Ready};

/// A port delivers this many messages in one visit, or as many as were waiting if that is more.
const VISIT: usize = 1000;

#[derive(Default)]
pub(super) struct Ports {
    /// Each tells how many messages its port could deliver.
    backlogs: FxHashMap<Id, Box<dyn Fn() -> usize>>,
    rung: BTreeSet<Id>,
    sweep: Option<Sweep>,
}

/// How far the poll phase has come among the ports.
struct Sweep {
    at: Id,
    left: usize,
    /// Younger ports wait for the next sweep.
    last: Id,
    /// Whether the port that it is at has been closed. That still delivers the rest.
    is_closed: bool,
}

impl Ports {
    pub fn any_rung(&self) -> bool {
        !self.rung.is_empty()
    }

    /// Takes the notices that are for ports, as rings.
    fn take_rings(&mut self, ready: &mut VecDeque<Ready>) {
        ready.retain(|Ready { id, .. }| {
            let is_port = self.backlogs.contains_key(id);
            self.rung.extend(is_port.then_some(id));
            !is_port
        });
    }

    /// Plans a sweep if the poll has heard from a port or from the pool, which share one wake-up.
    pub fn polled(&mut self, ready: &mut VecDeque<Ready>, last: Id) {
        if !self.backlogs.is_empty() {
            self.take_rings(ready);
            if self.any_rung() || ready.iter().any(|it| matches!(it.notice, Notice::Message(_))) {
                self.sweep = Some(Sweep { at: Id(0), left: 0, last, is_closed: false });
            }
        }
    }
}

impl<T> EventLoop<T> {
    /// Opens a handle that is called back once for each message of its `backlog`, after it has been
    /// rung. Any message that is posted to it through the driver's remote rings it.
    pub fn open_port(
        &self,
        label: &'static str,
        backlog: impl Fn() -> usize + 'static,
        callback: T,
    ) -> Id {
        let id = self.open_handle(label, callback);
        self.io.borrow_mut().ports.backlogs.insert(id, Box::new(backlog));
        id
    }

    /// Has the loop look at a port's backlog.
    pub fn ring(&self, port: Id) {
        let ports = &mut self.io.borrow_mut().ports;
        ports.rung.extend(ports.backlogs.contains_key(&port).then_some(port));
    }

    /// Forgets a port once any visit to it is over, and runs `callback` in the next close phase.
    pub fn close_port(&self, port: Id, callback: T) -> Id {
        if let Some(sweep) = self.io.borrow_mut().ports.sweep.as_mut().filter(|it| it.at == port) {
            sweep.is_closed = true;
        }
        if self.io.borrow().ports.sweep.as_ref().is_none_or(|sweep| sweep.at != port) {
            self.cancel_port(port);
        }
        self.queue_close(callback)
    }

    /// Forgets a port at once.
    pub fn cancel_port(&self, port: Id) {
        let mut io = self.io.borrow_mut();
        io.ports.rung.remove(&port);
        let backlog = io.ports.backlogs.remove(&port);
        drop((io, backlog));
        self.cancel_io(port);
    }

    /// Runs the poll phase's batch, and then the sweep.
    pub(super) fn run_poll<H: Host<Callback = T>>(&self, host: &mut H) -> Result<(), H::Stop> {
        self.run_ready(host)?;
        while let Some(id) = self.next_delivery() {
            self.notify_again(id, Notice::Message(Box::new(())));
            self.run_ready(host)?;
        }
        Ok(())
    }

    fn next_delivery(&self) -> Option<Id> {
        loop {
            let mut io = self.io.borrow_mut();
            let Ports { backlogs, rung, sweep: current } = &mut io.ports;
            let sweep = current.as_mut()?;
            let (port, backlog) = (sweep.at, |id| backlogs.get(&id).map_or(0, |count| count()));
            if backlog(port) > 0 {
                if let Some(left) = sweep.left.checked_sub(1) {
                    sweep.left = left;
                    return Some(port);
                }
                rung.insert(port);
            }
            let is_closed = sweep.is_closed;
            let next = rung.range(Id(port.0 + 1)..).next().copied().filter(|&id| id <= sweep.last);
            *current = next.map(|at| {
                rung.remove(&at);
                Sweep { at, left: backlog(at).max(VISIT), last: sweep.last, is_closed: false }
            });
            drop(io);
            if is_closed {
                self.cancel_port(port);
            }
        }
    }
}
