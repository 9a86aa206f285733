//! A simulated socket as a built-in holds it.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use jsrun_loop::Id;
use jsrun_world::network::{Connection, Listener, Received, Socket, Wants};

use super::end::{End, Stage};
use super::shared::SharedStack;
use super::socket_file::SocketFile;
use super::wire::{Key, Wire};

pub(super) struct SimSocket {
    pub stack: SharedStack,
    pub key: Key,
    pub _file: Option<SocketFile>,
}

impl SimSocket {
    fn on_end<T>(&self, action: impl FnOnce(&mut End, &mut Wire) -> T) -> T {
        self.stack.act(|stack| {
            let (end, wire) = stack.end(self.key);
            action(end, wire)
        })
    }
}

impl Drop for SimSocket {
    fn drop(&mut self) {
        self.stack.act(|stack| stack.close(self.key));
    }
}

impl Socket for SimSocket {
    fn watch(&self, handle: Id, wants: Wants) {
        self.stack.act(|stack| stack.poll.watch(self.key, (self.stack.thread, handle), wants));
    }

    fn rearm(&self) -> io::Result<()> {
        self.stack.act(|stack| stack.touch(self.key));
        Ok(())
    }

    fn local_address(&self) -> Option<SocketAddr> {
        self.stack.act(|stack| stack.local_address(self.key))
    }
}

impl Listener for SimSocket {
    fn accept(&mut self) -> io::Result<Option<Box<dyn Connection>>> {
        let accepted = self.stack.act(|stack| stack.accept(self.key));
        Ok(accepted.map(|key| Box::new(Self { stack: self.stack.clone(), key, _file: None }) as _))
    }
}

impl Connection for SimSocket {
    fn outcome(&self) -> io::Result<()> {
        self.on_end(|end, _| end.take_error())
    }

    fn read(&self) -> io::Result<Received> {
        self.stack.act(|stack| stack.read(self.key))
    }

    fn send(&self, bytes: &[u8]) -> io::Result<usize> {
        self.stack.act(|stack| stack.send(self.key, bytes))
    }

    fn shut_down(&self) -> io::Result<()> {
        self.on_end(End::shut_down)
    }

    fn reset_on_close(&self) -> io::Result<()> {
        self.on_end(|end, _| end.resets_on_close = true);
        Ok(())
    }

    /// Every write goes out at once.
    fn set_no_delay(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    /// There is no router to heed it.
    fn set_type_of_service(&self, _: u8) -> io::Result<()> {
        Ok(())
    }

    /// No peer vanishes without a word, so every probe would be answered.
    fn set_keep_alive(&self, _: Option<Duration>) -> io::Result<()> {
        Ok(())
    }

    fn peer_address(&self) -> Option<SocketAddr> {
        self.on_end(|end, _| Some(end.addresses.filter(|_| end.stage == Stage::Open)?.1))
    }

    fn is_private(&self) -> bool {
        true
    }
}
