//! [Explicit resource management](https://tc39.es/proposal-explicit-resource-management/):
//! `using`, `await using`, the two disposable stacks and `SuppressedError`.

mod compile;
mod instructions;
mod iterators;
mod resources;
mod stacks;
mod suppressed_error;

pub(crate) use instructions::{AddResource, DisposeResources};
pub(crate) use iterators::{dispose_async_iterator, dispose_iterator};
pub(crate) use stacks::{AsyncDisposableStack, DisposableStack};
pub(crate) use suppressed_error::SuppressedError;
