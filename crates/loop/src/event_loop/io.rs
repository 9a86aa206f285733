//! Requests and handles, and the phases that call them back: pending, poll and close.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::ports::Ports;
use super::{EventLoop, Task};
use crate::{Event, Host, Id, Job, Kind, Notice, Ready};

/// The handle of [`EventLoop::open_door`]. No other work has this id.
pub const DOOR: Id = Id(0);

pub(super) struct Io<T> {
    pub sources: FxHashMap<Id, Source<T>>,
    /// Referenced requests in flight.
    pub requests: usize,
    /// Handles that are active and referenced.
    handles: usize,
    /// The poll phase's batch.
    pub ready: VecDeque<Ready>,
    /// News that joins the next poll phase's batch.
    repeats: Vec<Ready>,
    pub ports: Ports,
    pub deferred: Vec<Task<T>>,
    pub closing: Vec<Task<T>>,
    /// The pending or close phase's batch, last to run first.
    pub batch: Vec<(Kind, Task<T>)>,
}

/// A request or a handle.
pub(super) struct Source<T> {
    pub kind: Kind,
    pub label: &'static str,
    referenced: bool,
    active: bool,
    /// Absent while it runs.
    pub callback: Option<T>,
}

impl<T> Source<T> {
    pub fn keeps_alive(&self) -> bool {
        self.referenced && self.active
    }

    pub fn is_idle(&self) -> bool {
        self.referenced && !self.active
    }
}

impl<T> Default for Io<T> {
    fn default() -> Self {
        Self {
            sources: FxHashMap::default(),
            requests: 0,
            handles: 0,
            ready: VecDeque::new(),
            repeats: Vec::new(),
            ports: Ports::default(),
            deferred: Vec::new(),
            closing: Vec::new(),
            batch: Vec::new(),
        }
    }
}

impl<T> Io<T> {
    pub fn is_alive(&self) -> bool {
        self.requests + self.handles + self.deferred.len() + self.closing.len() > 0
    }

    pub fn has_queued(&self) -> bool {
        self.repeats.len() + self.deferred.len() + self.closing.len() > 0 || self.ports.any_rung()
    }

    pub fn add_repeats(&mut self) {
        if !self.repeats.is_empty() {
            self.ready.extend(self.repeats.drain(..));
        }
    }

    fn count_of(&mut self, kind: Kind) -> &mut usize {
        if kind == Kind::Request { &mut self.requests } else { &mut self.handles }
    }

    fn insert(&mut self, id: Id, source: Source<T>) {
        *self.count_of(source.kind) += usize::from(source.keeps_alive());
        self.sources.insert(id, source);
    }

    fn remove(&mut self, id: Id) -> Option<Source<T>> {
        let source = self.sources.remove(&id)?;
        *self.count_of(source.kind) -= usize::from(source.keeps_alive());
        Some(source)
    }

    fn change(&mut self, id: Id, change: impl FnOnce(&mut Source<T>)) {
        if let Some(mut source) = self.remove(id) {
            change(&mut source);
            self.insert(id, source);
        }
    }
}

impl<T> EventLoop<T> {
    /// Hands a job to the driver. `callback` gets its result in a poll phase.
    pub fn submit(&self, label: &'static str, job: Job, callback: T) -> Id {
        let id = self.open_request(label, callback);
        self.driver.submit(id, job);
        id
    }

    /// Opens a request that ends with the first message posted to it through the driver's remote.
    pub fn open_request(&self, label: &'static str, callback: T) -> Id {
        self.open(Kind::Request, label, callback)
    }

    /// Opens an active, referenced handle. `callback` gets each of its notices in a poll phase.
    pub fn open_handle(&self, label: &'static str, callback: T) -> Id {
        self.open(Kind::Handle, label, callback)
    }

    /// Opens [`DOOR`], an unreferenced handle for the host's own messages, which views do not list.
    pub fn open_door(&self, callback: T) {
        let (kind, callback) = (Kind::Handle, Some(callback));
        let source = Source { kind, label: "", referenced: false, active: true, callback };
        self.io.borrow_mut().insert(DOOR, source);
    }

    fn open(&self, kind: Kind, label: &'static str, callback: T) -> Id {
        let id = self.announce(kind);
        let source =
            Source { kind, label, referenced: true, active: true, callback: Some(callback) };
        self.io.borrow_mut().insert(id, source);
        id
    }

    /// Sets whether a request or handle may keep the loop alive.
    pub fn set_io_ref(&self, id: Id, referenced: bool) {
        self.io.borrow_mut().change(id, |source| source.referenced = referenced);
    }

    /// Sets whether a handle awaits anything. An idle one does not keep the loop alive.
    pub fn set_handle_active(&self, id: Id, active: bool) {
        self.io.borrow_mut().change(id, |source| source.active = active);
    }

    /// Calls a handle back in the next poll phase, which then does not wait.
    pub fn notify(&self, id: Id, notice: Notice) {
        self.io.borrow_mut().repeats.push(Ready { id, notice });
    }

    /// Has the running handle called again in this poll phase, right after its checkpoint.
    pub fn notify_again(&self, id: Id, notice: Notice) {
        self.io.borrow_mut().ready.push_front(Ready { id, notice });
    }

    /// Forgets a request or handle. Notices on their way to it are dropped.
    pub fn cancel_io(&self, id: Id) {
        let removed = self.io.borrow_mut().remove(id);
        if let Some(Source { kind, .. }) = removed {
            self.events.emit(Event::Cancelled { id, kind });
        }
    }

    /// Forgets a handle, and runs `callback` in the next close phase.
    pub fn close_handle(&self, handle: Id, callback: T) -> Id {
        self.cancel_io(handle);
        self.queue_close(callback)
    }

    pub(super) fn queue_close(&self, callback: T) -> Id {
        let id = self.announce(Kind::Close);
        self.io.borrow_mut().closing.push(Task { id, callback });
        id
    }

    /// Queues the callback of an operation that ended at once, for the next pending phase.
    pub fn defer(&self, callback: T) -> Id {
        let id = self.announce(Kind::Deferred);
        self.io.borrow_mut().deferred.push(Task { id, callback });
        id
    }

    pub(super) fn has_deferred(&self) -> bool {
        !self.io.borrow().deferred.is_empty()
    }

    pub(super) fn batch_deferred(&self) {
        let io = &mut *self.io.borrow_mut();
        while let Some(task) = io.deferred.pop() {
            io.batch.push((Kind::Deferred, task));
        }
    }

    /// libuv keeps closing handles on a stack, so the last one closed is called back first.
    pub(super) fn batch_closing(&self) {
        let io = &mut *self.io.borrow_mut();
        if !io.closing.is_empty() {
            io.batch.extend(io.closing.drain(..).map(|task| (Kind::Close, task)));
        }
    }

    pub(super) fn run_batch<H: Host<Callback = T>>(&self, host: &mut H) -> Result<(), H::Stop> {
        while !self.io.borrow().batch.is_empty() {
            host.proceed()?;
            let Some((kind, mut task)) = self.io.borrow_mut().batch.pop() else { break };
            self.call(host, &mut task.callback, (task.id, kind, None))?;
            self.settle(host)?;
        }
        Ok(())
    }

    pub(super) fn run_ready<H: Host<Callback = T>>(&self, host: &mut H) -> Result<(), H::Stop> {
        while !self.io.borrow().ready.is_empty() {
            host.proceed()?;
            let mut io = self.io.borrow_mut();
            let Some(Ready { id, notice }) = io.ready.pop_front() else { break };
            let Some(Source { kind, callback, .. }) = io.sources.get_mut(&id) else { continue };
            let (kind, Some(mut callback)) = (*kind, callback.take()) else { continue };
            if kind == Kind::Request {
                io.remove(id);
            }
            drop(io);
            let completion = self.call(host, &mut callback, (id, kind, Some(notice)));
            if let Some(handle) = self.io.borrow_mut().sources.get_mut(&id) {
                handle.callback = Some(callback);
            }
            completion?;
            self.settle(host)?;
        }
        Ok(())
    }
}
