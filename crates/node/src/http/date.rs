//! The `Date` header.

use std::cell::RefCell;

use boa_engine::object::builtins::JsDate;
use boa_engine::{Context, JsResult};
use jsrun_host::{State, bind};

/// The second that it was last written for, and its line.
#[derive(Default)]
struct Last(RefCell<(Option<i64>, String)>);

pub(super) fn write_line(head: &mut Vec<u8>, context: &mut Context) -> JsResult<()> {
    let second = State::of(context).event_loop.date_stamp().div_euclid(1000);
    let last = bind::local(context, |_| Ok(Last::default()))?;
    if last.0.borrow().0 != Some(second) {
        let date = JsDate::new(context);
        date.set_time(second as f64 * 1000.0, context)?;
        let text = bind::utf8(&date.to_utc_string(context)?.to_string(context)?);
        last.0.replace((Some(second), format!("Date: {text}\r\n")));
    }
    head.extend_from_slice(last.0.borrow().1.as_bytes());
    Ok(())
}
