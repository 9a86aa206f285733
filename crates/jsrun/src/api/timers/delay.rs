//! Turning any value into a timer's delay (rules 8 and 9).

use std::cell::Cell;

use boa_engine::{Context, JsResult, JsValue};

use crate::api::process;
use crate::runtime::State;
use crate::{Model, bind};

/// Milliseconds from 1 to 2³¹−1, with any fraction that the script gave.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Delay(f64);

/// The warnings that are given only once.
#[derive(Default)]
struct Warned {
    negative: Cell<bool>,
    not_a_number: Cell<bool>,
}

impl Delay {
    const SHORTEST: Self = Self(1.0);
    const LONGEST: Self = Self(i32::MAX as f64);

    #[inline]
    pub fn coerce(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        if value.is_undefined() {
            return Ok(Self::SHORTEST);
        }
        let millis = value.to_number(context)?;
        if !(0.0..=Self::LONGEST.0).contains(&millis) {
            warn(millis, context)?;
        }
        Ok(Self::clamped(millis))
    }

    #[inline]
    pub fn clamped(millis: f64) -> Self {
        if (Self::SHORTEST.0..=Self::LONGEST.0).contains(&millis) {
            Self(millis)
        } else {
            Self::SHORTEST
        }
    }

    pub fn exact(self) -> f64 {
        self.0
    }

    /// The key of its duration list.
    #[inline]
    pub fn whole(self) -> u32 {
        self.0 as u32
    }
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
    process::warn(
        name,
        &format!("{millis} {problem}.\nTimeout duration was set to 1."),
        None,
        context,
    )
}
