//! What a program that hosts scripts needs of the operating system. All of it concerns the whole
//! process, and a runtime uses none of it by itself.
//!
//! ```no_run
//! use jsrun::{Outcome, Runtime};
//!
//! let mut runtime = Runtime::builder().build()?;
//! let handle = runtime.handle();
//! jsrun::system::on_stop_request(move |_signal| handle.interrupt())?;
//! runtime.exec("beat.js", "setInterval(() => {}, 1000)")?;
//! assert!(matches!(runtime.run()?, Outcome::Interrupted(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use jsrun_os::memory::await_activity;
pub use jsrun_os::signals::{
    fatal_signal, heed_ignored_signals, on_ctrl_c, on_stop_request, send as send_signal,
    survive_file_size_limit, without_stopping,
};
pub use jsrun_os::{
    LastChore, MapLargeBlocks, TerminalSettings, exit_at_once, secure_standard_streams,
};
pub use jsrun_world::Signal;
