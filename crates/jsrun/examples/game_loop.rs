//! The host owns the main loop, and gives scripts one turn a frame.
//!
//! ```console
//! $ cargo run --example game_loop
//! height 3
//! ```

use std::time::Duration;

use jsrun::{Error, Outcome, Runtime};

const FRAME: Duration = Duration::from_millis(16);
const SCRIPT: &str = "
    var height = 0;
    const climb = setInterval(() => ++height === 3 && clearInterval(climb), 40);";

fn main() -> Result<(), Error> {
    let mut runtime = Runtime::builder().build()?;
    runtime.exec("climb.js", SCRIPT)?;
    while let Outcome::Pending { next } = runtime.tick()? {
        // A real game would draw here.
        std::thread::sleep(next.map_or(FRAME, |next| next.min(FRAME)));
    }
    println!("height {}", runtime.get::<u32>(&runtime.global(), "height")?);
    Ok(())
}
