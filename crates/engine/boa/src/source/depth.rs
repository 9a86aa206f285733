//! Keeps the dropping of a deep syntax tree from overflowing the native stack.

use std::ops::{Deref, DerefMut};

pub(crate) use boa_parser::Room;

/// A syntax tree that is dropped with enough stack.
#[derive(Debug, Default)]
pub(crate) struct Tree<T: Default>(T, Room);

impl<T: Default> Tree<T> {
    pub(crate) fn new(tree: T, room: Room) -> Self {
        Self(tree, room)
    }
}

impl<T: Default> Deref for Tree<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Default> DerefMut for Tree<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Default> Drop for Tree<T> {
    fn drop(&mut self) {
        self.1.run(|| self.0 = T::default());
    }
}
