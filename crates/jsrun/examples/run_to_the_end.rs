//! An hour of retries against a Rust function, run to the end on the virtual clock.
//!
//! ```console
//! $ cargo run --example run_to_the_end
//! connected at attempt 13, after 4095s
//! ```

use std::cell::Cell;

use jsrun::{Clock, Error, Runtime};

const RETRY: &str = "
    import { setTimeout as sleep } from 'node:timers/promises';

    export async function retry(pause) {
        for (;; pause *= 2) {
            try { return connect(); } catch { await sleep(pause); }
        }
    }";

fn main() -> Result<(), Error> {
    let mut runtime = Runtime::builder().clock(Clock::VIRTUAL).build()?;
    let attempts = Cell::new(0);
    runtime.register("connect", move |()| {
        attempts.set(attempts.get() + 1);
        if attempts.get() < 13 { Err("refused") } else { Ok(attempts.get()) }
    })?;

    let module = runtime.eval_module("retry.mjs", RETRY)?;
    let promise = runtime.call(&module, "retry", (1000,))?;
    let attempts: u32 = runtime.run_until_settled(&promise)?;
    println!("connected at attempt {attempts}, after {:?}", runtime.now());
    Ok(())
}
