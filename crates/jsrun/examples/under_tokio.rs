//! The loop as a future, with a Rust function that awaits one of tokio's timers.
//!
//! ```console
//! $ cargo run --example under_tokio
//! the loop runs meanwhile
//! found 42
//! ```

use std::time::Duration;

use jsrun::{Error, Runtime};

const SCRIPT: &str = "
    setImmediate(() => console.log('the loop runs meanwhile'));
    lookUp('answer').then((value) => console.log('found', value));";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let mut runtime = Runtime::builder().build()?;
    runtime.register_async("lookUp", |key: String| async move {
        tokio::time::sleep(Duration::from_millis(50)).await;
        if key == "answer" { Ok(42) } else { Err(format!("no {key}")) }
    })?;
    runtime.exec("look-up.js", SCRIPT)?;
    runtime.run_async().await.map(drop)
}
