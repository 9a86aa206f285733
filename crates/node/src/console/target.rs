//! Where a console's line goes.

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use jsrun_host::bind;
use jsrun_world::Stream;

use super::{Console, colour};
use crate::process::{self, Fate, Writer};

pub(super) enum Target {
    /// The runtime's output, while no script has a stream object for it.
    Direct(Stream),
    Writable(JsObject),
}

impl Target {
    pub(super) fn of(console: &Console, stream: Stream, context: &mut Context) -> JsResult<Self> {
        let key = if stream == Stream::Out { js_string!("_stdout") } else { js_string!("_stderr") };
        match bind::settled(&console.object, key, context)? {
            Some(chosen) => Ok(Self::Writable(chosen.to_object(context)?)),
            None => Self::standard(stream, context),
        }
    }

    /// `process.stdout` or `process.stderr`, without loading streams for its sake.
    pub(super) fn standard(stream: Stream, context: &mut Context) -> JsResult<Self> {
        let key = if stream == Stream::Out { js_string!("stdout") } else { js_string!("stderr") };
        let existing = process::settled(key, context)?.and_then(|existing| existing.as_object());
        Ok(existing.map_or(Self::Direct(stream), Self::Writable))
    }

    pub(super) fn object(&self) -> JsValue {
        match self {
            Self::Direct(_) => JsValue::undefined(),
            Self::Writable(stream) => stream.clone().into(),
        }
    }

    pub(super) fn is_terminal(&self, context: &mut Context) -> JsResult<bool> {
        match self {
            Self::Direct(stream) => colour::is_terminal(*stream, context),
            Self::Writable(stream) => Ok(stream.get(js_string!("isTTY"), context)?.to_boolean()),
        }
    }

    pub(super) fn wants_colour(&self, context: &mut Context) -> JsResult<bool> {
        colour::decide(self.is_terminal(context)?, context)
    }

    pub(super) fn write(
        &self,
        console: &Console,
        text: &str,
        context: &mut Context,
    ) -> JsResult<()> {
        let direct = match self {
            Self::Direct(stream) => Some(*stream),
            Self::Writable(stream) => process::direct_stream(stream, context)?,
        };
        if let Some(stream) = direct
            && process::print(stream, text.as_bytes(), Writer::Console, context)? != Fate::Failed
        {
            return Ok(());
        }
        let stream = match self {
            Self::Direct(stream) => process::standard_stream(*stream, context)?,
            Self::Writable(stream) => stream.clone(),
        };
        let settings = console.settings.clone().map_or_else(JsValue::undefined, JsValue::from);
        let arguments = [stream.into(), JsString::from(text).into(), settings];
        crate::call_export("internal/console/class", "write", &arguments, context).map(drop)
    }
}
