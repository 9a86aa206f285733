//! Turning any value into a timer's delay (rules 8 and 9).

use std::cell::Cell;

use boa_engine::{Context, JsResult, JsValue};
use jsrun_host::{Asked, State, bind};
use jsrun_loop::{Delay, Model};

use crate::process;

/// The warnings that are given only once.
#[derive(Default)]
struct Warned {
    negative: Cell<bool>,
    not_a_number: Cell<bool>,
}

#[inline]
pub(super) fn coerce(value: &JsValue, state: &State, context: &mut Context) -> JsResult<Delay> {
    if value.is_undefined() {
        state.probe.delay(Asked::Nothing);
        return Ok(Delay::SHORTEST);
    }
    // Node multiplies the delay by 1, which is what a BigInt's error complains of.
    let millis = if value.is_number() { value.clone() } else { value.mul(&1.into(), context)? };
    let millis = millis.to_number(context)?;
    if !(0.0..=Delay::LONGEST.exact()).contains(&millis) {
        warn(millis, context)?;
    }
    state.probe.delay(Asked::Millis(millis));
    Ok(Delay::clamped(millis))
}

#[cold]
fn warn(millis: f64, context: &mut Context) -> JsResult<()> {
    let warned = bind::local(context, |_| Ok(Warned::default()))?;
    let (name, problem) = if millis > 0.0 {
        ("TimeoutOverflowWarning", "does not fit into a 32-bit signed integer")
    } else if State::of(context).event_loop.model() == Model::Node10 {
        return Ok(());
    } else if millis < 0.0 && !warned.negative.replace(true) {
        ("TimeoutNegativeWarning", "is a negative number")
    } else if millis.is_nan() && !warned.not_a_number.replace(true) {
        ("TimeoutNaNWarning", "is not a number")
    } else {
        return Ok(());
    };
    let millis = JsValue::from(millis).to_string(context)?.to_std_string_lossy();
    let message = format!("{millis} {problem}.\nTimeout duration was set to 1.");
    process::warn(name, &message, None, context)
}
