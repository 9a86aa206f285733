//! Whether output is coloured.

use boa_engine::{Context, JsResult, js_string};
use jsrun_host::{State, bind};
use jsrun_world::Stream;

use crate::process;

const FORCE: &str = "FORCE_COLOR";

/// What was true at start-up, kept because it is asked for every line.
struct Surroundings {
    out_is_terminal: bool,
    err_is_terminal: bool,
    environment: Preference,
}

/// What the environment variables ask for.
#[derive(Clone, Copy, PartialEq)]
enum Preference {
    Always,
    OnTerminals,
    Never,
}

impl Preference {
    fn read(mut variable: impl FnMut(&str) -> JsResult<Option<String>>) -> JsResult<Self> {
        if let Some(level) = variable(FORCE)? {
            let on = matches!(level.as_str(), "" | "true" | "1" | "2" | "3");
            return Ok(if on { Self::Always } else { Self::Never });
        }
        let mut is_set =
            |name| variable(name).map(|value| value.is_some_and(|value| !value.is_empty()));
        let off = is_set("NO_COLOR")?
            || is_set("NODE_DISABLE_COLORS")?
            || variable("TERM")?.as_deref() == Some("dumb");
        Ok(if off { Self::Never } else { Self::OnTerminals })
    }
}

fn surroundings(context: &mut Context) -> JsResult<std::rc::Rc<Surroundings>> {
    bind::local(context, |context| {
        let state = State::of(context);
        Ok(Surroundings {
            out_is_terminal: state.world.output.terminal(Stream::Out).is_some(),
            err_is_terminal: state.world.output.terminal(Stream::Err).is_some(),
            environment: Preference::read(|name| process::variable(name, context))?,
        })
    })
}

pub(super) fn is_terminal(stream: Stream, context: &mut Context) -> JsResult<bool> {
    let Surroundings { out_is_terminal, err_is_terminal, .. } = *surroundings(context)?;
    Ok(if stream == Stream::Out { out_is_terminal } else { err_is_terminal })
}

/// Whether what the runtime itself writes to `stream` is coloured.
pub(crate) fn wants_colour(stream: Stream, context: &mut Context) -> JsResult<bool> {
    decide(is_terminal(stream, context)?, context)
}

pub(super) fn decide(is_terminal: bool, context: &mut Context) -> JsResult<bool> {
    let preference =
        match process::settled(js_string!("env"), context)?.and_then(|env| env.as_object()) {
            None => surroundings(context)?.environment,
            Some(env) => Preference::read(|name| {
                // Off a terminal, only one variable can matter.
                if !is_terminal && name != FORCE {
                    return Ok(None);
                }
                bind::text_property(&env, name, context)
            })?,
        };
    Ok(preference == Preference::Always || (preference == Preference::OnTerminals && is_terminal))
}
