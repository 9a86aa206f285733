//! The loop alone: Rust closures as callbacks, on a clock that jumps.
//!
//! `jsrun_os::OsDriver` and `jsrun_sim::VirtualDriver` are ready-made drivers. This one shows how
//! little a driver for timers needs.
//!
//! ```console
//! $ cargo run --example without_javascript
//! 20s: heartbeat
//! 40s: heartbeat
//! 50s: tick
//! 50s: immediate
//! Drained
//! ```

use std::cell::Cell;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use jsrun_loop::*;

type Loop = EventLoop<Callback>;
struct Callback(Box<dyn FnMut(&Loop)>);
struct Closures<'a>(&'a Loop);

impl Host for Closures<'_> {
    type Callback = Callback;
    type Stop = Infallible;

    fn call(&mut self, callback: &mut Callback, _: Cause) -> Result<Completion, Infallible> {
        (callback.0)(self.0);
        Ok(Completion::Returned)
    }
}

#[derive(Default)]
struct JumpingClock(Cell<Time>);

impl Driver for JumpingClock {
    fn now(&self, _: Reading) -> Time {
        self.0.get()
    }

    fn uptime(&self, _: u64) -> Duration {
        self.0.get().since_zero()
    }

    fn date(&self, _: u64) -> i64 {
        self.0.get().millis() as i64
    }

    fn sleep_until(&self, time: Time) {
        self.0.set(self.0.get().max(time));
    }

    fn wait(&self, wait: Wait, _: &mut VecDeque<Ready>) {
        if let Wake::At(time) = wait.wake {
            self.sleep_until(time);
        }
    }

    fn submit(&self, _: Id, _: Job) {
        unimplemented!("this driver has only timers")
    }

    fn remote(&self) -> Arc<dyn Remote> {
        unimplemented!("this driver has only timers")
    }
}

fn say(text: &'static str) -> Callback {
    Callback(Box::new(move |event_loop| println!("{:?}: {text}", event_loop.uptime())))
}

fn main() {
    let event_loop = Loop::new(Rc::new(JumpingClock::default()), Model::Node);
    let heartbeat = event_loop.set_interval(20_000, say("heartbeat"));
    let stop = move |event_loop: &Loop| {
        event_loop.clear_timer(heartbeat);
        event_loop.set_immediate(say("immediate"));
        event_loop.next_tick(say("tick"));
    };
    event_loop.set_timeout(50_000, Callback(Box::new(stop)));
    let Ok(end) = event_loop.run(&mut Closures(&event_loop), Limit::None);
    println!("{end:?}");
}
