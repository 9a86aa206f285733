//! Running a program to its end, on a poll of its own, so that nothing of the script's runs meanwhile.

use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use jsrun_loop::{Driver, Id, Notice, Reading, Ready, Wait, Wake};
use jsrun_world::children::{Command, Finished, Terms};
use jsrun_world::files::errno;
use jsrun_world::network::{Connection, Received, Wants};

use super::launch::launch;
use crate::OsDriver;

/// Each pipe's id is its descriptor in the child.
const PROCESS: Id = Id(u32::MAX as u64);
/// How often to look for an interrupt.
const GLANCE: Duration = Duration::from_millis(20);

pub(super) fn run(
    command: Command,
    terms: &Terms,
    is_interrupted: &dyn Fn() -> bool,
) -> io::Result<Finished> {
    let (driver, mut connections) = (Rc::new(OsDriver::new()?), Vec::new());
    let mut process = launch(command, &driver, &mut connections)?;
    process.watch(PROCESS, driver.remote());
    let mut deadline = terms.timeout.map(|timeout| driver.now(Reading::Peek) + timeout);
    let mut pipes: Vec<_> = (0..).zip(connections).map(|it| Pipe::new(it, terms)).collect();
    let (mut exit, mut error, mut ready) = (None, None, VecDeque::new());
    loop {
        let now = driver.now(Reading::Peek);
        let written: usize = pipes.iter().map(|pipe| pipe.output.len()).sum();
        let is_open = pipes.iter().any(|pipe| pipe.connection.is_some());
        let excess = match exit {
            _ if written > terms.most_output && is_open => Some(libc::ENOBUFS),
            Some(exit) if !is_open => {
                let output = pipes.into_iter().map(|pipe| pipe.output).collect();
                return Ok(Finished { id: process.id(), exit, output, error });
            }
            _ => deadline.is_some_and(|deadline| deadline <= now).then_some(libc::ETIMEDOUT),
        };
        if let Some(excess) = excess {
            process.kill(terms.signal).ok();
            // Its own children may hold the pipes open for ever.
            pipes.iter_mut().for_each(|pipe| pipe.connection = None);
            (error, deadline) = (Some(errno(excess)), None);
            continue;
        }
        if is_interrupted() {
            process.kill(terms.signal).ok();
            return Err(errno(libc::EINTR));
        }
        let wake = Wake::At(deadline.map_or(now + GLANCE, |deadline| deadline.min(now + GLANCE)));
        driver.wait(Wait { wake, request_in_flight: true }, &mut ready);
        for Ready { id, notice } in ready.drain(..) {
            match pipes.get_mut(id.0 as usize) {
                None => exit = Some(process.reap()),
                Some(pipe) => error = error.or(pipe.advance(notice).err()),
            }
        }
    }
}

struct Pipe<'a> {
    id: Id,
    connection: Option<Box<dyn Connection>>,
    wants: Wants,
    input: &'a [u8],
    output: Vec<u8>,
}

impl<'a> Pipe<'a> {
    fn new((index, connection): (usize, Option<Box<dyn Connection>>), terms: &'a Terms) -> Self {
        let (id, wants) = (Id(index as u64), Wants { read: index > 0, write: true });
        connection.iter().for_each(|connection| connection.watch(id, wants));
        let input = terms.input.get(index).map_or(&[][..], Vec::as_slice);
        Self { id, connection, wants, input, output: Vec::new() }
    }

    /// Closes the pipe if that fails or leaves nothing to do.
    fn advance(&mut self, notice: Notice) -> io::Result<()> {
        let Some(connection) = self.connection.take() else { return Ok(()) };
        if let Notice::Message(failure) = notice {
            return failure.downcast().map_or(Ok(()), |failure| Err(*failure));
        }
        if self.wants.write && !self.input.is_empty() {
            self.input = &self.input[connection.send(self.input)?..];
        }
        if self.wants.write && self.input.is_empty() {
            // This fails only if the child has gone, which reading tells.
            connection.shut_down().ok();
            self.wants.write = false;
        }
        if self.wants.read {
            match connection.read()? {
                Received::Bytes(bytes) => self.output.extend(bytes),
                Received::End => self.wants.read = false,
                Received::Nothing => {}
            }
        }
        if self.wants != Wants::default() {
            connection.watch(self.id, self.wants);
            connection.rearm()?;
            self.connection = Some(connection);
        }
        Ok(())
    }
}
