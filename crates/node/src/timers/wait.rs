//! A timeout or an immediate that a built-in sets for itself, with no object for scripts.

use boa_engine::{Context, JsResult, JsValue};
use jsrun_host::{Callback, State};
use jsrun_loop::{Id, TimerKey};

#[derive(Clone, Copy)]
pub(crate) enum Wait {
    Timeout(TimerKey),
    Immediate(Id),
}

impl Wait {
    #[inline]
    pub fn timeout(delay: &JsValue, end: Callback, context: &mut Context) -> JsResult<Self> {
        let delay = super::delay::coerce(delay, &State::of(context), context)?;
        Ok(Self::Timeout(super::timeout::schedule(delay, false, end, &State::of(context), context)))
    }

    #[inline]
    pub fn immediate(end: Callback, context: &Context) -> Self {
        Self::Immediate(super::immediate::schedule(end, context))
    }

    pub fn unref(self, context: &Context) {
        let event_loop = &State::of(context).event_loop;
        match self {
            Self::Timeout(key) => event_loop.set_timer_ref(key, false),
            Self::Immediate(id) => event_loop.set_immediate_ref(id, false),
        }
    }

    #[inline]
    pub fn cancel(self, context: &Context) {
        let state = State::of(context);
        state.probe.calling("", context);
        match self {
            Self::Timeout(key) => drop(state.event_loop.clear_timer(key)),
            Self::Immediate(id) => drop(state.event_loop.clear_immediate(id)),
        }
    }
}
