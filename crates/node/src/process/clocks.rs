//! `process.hrtime` and `process.uptime`, on the loop's clock.

use std::time::Duration;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsBigInt, JsResult, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, errors};

/// A process has always run for a while before its script does, and code such as `lru-cache` takes
/// a reading of zero for none.
const START_UP: Duration = Duration::from_millis(1);
/// Nearly the same, in a number of seconds that spoils no difference between whole ones.
const START_UP_SECONDS: f64 = 1.0 / 1024.0;

/// How long the process has run.
#[inline]
fn age(context: &Context) -> Duration {
    State::of(context).event_loop.uptime() + START_UP
}

#[inline]
pub(crate) fn age_in_millis(context: &Context) -> f64 {
    age(context).as_nanos() as f64 / 1e6
}

/// The same, taken in case a script wants it.
pub(crate) fn stamp(context: &Context) -> f64 {
    (State::of(context).event_loop.stamp() + START_UP).as_nanos() as f64 / 1e6
}

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .method("uptime", 0, |_, _, context| {
            Ok((State::of(context).event_loop.uptime().as_secs_f64() + START_UP_SECONDS).into())
        })
        .lazy("hrtime", |context| {
            let hrtime = Members::of(&bind::function("hrtime", 1, hrtime, context), context);
            let hrtime = hrtime.method("bigint", 0, |_, _, context| {
                Ok(JsBigInt::from(age(context).as_nanos()).into())
            });
            Ok(hrtime.finish().into())
        })
}

fn hrtime(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let now = age(context);
    let (mut seconds, mut nanos) = (now.as_secs() as f64, f64::from(now.subsec_nanos()));
    let since = arguments.get_or_undefined(0);
    if !since.is_undefined() {
        let Some(since) = since.as_object().filter(|object| object.is_array()) else {
            return Err(errors::invalid_arg_type("time", "an instance of Array", since, context));
        };
        let length = since.get(js_string!("length"), context)?;
        if length.as_number() != Some(2.0) {
            return Err(errors::out_of_range("time", "2", &length, context));
        }
        seconds -= since.get(0, context)?.to_number(context)?;
        nanos -= since.get(1, context)?.to_number(context)?;
        if nanos < 0.0 {
            (seconds, nanos) = (seconds - 1.0, nanos + 1e9);
        }
    }
    Ok(JsArray::from_iter([seconds.into(), nanos.into()], context).into())
}
