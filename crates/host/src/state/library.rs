//! The built-ins, as the host knows them.

use std::path::Path;
use std::time::Duration;

use boa_engine::{Context, JsObject, JsResult, JsValue};
use jsrun_loop::Model;
use jsrun_world::Stream;

use super::Call;

/// What scripts get, and the few things that the host needs of it in turn.
#[allow(clippy::type_complexity, reason = "a name for each signature would only hide it")]
pub struct Library {
    pub modules: &'static [Builtin],
    pub install_globals: fn(&mut Context),
    /// Shows a value to a person, in colour if it is for a stream that wants that.
    pub inspect: fn(&JsValue, Option<Stream>, &mut Context) -> JsResult<String>,
    /// Tells the script of an event in the program's life, and says whether anything listened.
    pub emit: fn(&str, &[JsValue], &mut Context) -> JsResult<bool>,
    /// Offers the script an uncaught exception and its origin, and says whether it took it.
    pub offer_uncaught: fn(&[JsValue; 2], &mut Context) -> JsResult<bool>,
    /// Hears of the exception that is about to end the program.
    pub fails: fn(&JsValue, &mut Context),
    /// Issues a warning with this name and message.
    pub warn: fn(&str, &str, &mut Context) -> JsResult<()>,
    /// The missing API that an error with this message is about.
    pub lacks: fn(&str) -> Option<&str>,
    /// What Node's module of this id exports and ours leaves undefined.
    pub absent_from: fn(&str) -> Vec<&'static str>,
    /// A note for such an error, if the script was written for another place than this model's.
    pub advice: fn(&str, Model) -> Option<String>,
    /// The exports for a module of Node's that is not among the `modules`.
    pub stand_in: fn(&str, &mut Context) -> JsResult<JsValue>,
    /// How long Node may take to load its module of this id.
    pub loading_time: fn(&str) -> Duration,
    /// The objects that stand for a timer, and for an immediate.
    pub timer: Holder,
    pub immediate: Holder,
}

/// A kind of object that holds a call for the loop, and that scripts hold too.
pub struct Holder {
    pub fire: fn(&JsObject, &mut Context) -> JsResult<()>,
    pub call: fn(&JsObject) -> Option<Call>,
}

pub struct Builtin {
    pub id: &'static str,
    pub definition: Definition,
}

pub enum Definition {
    /// Builds the exports.
    Native(fn(&mut Context) -> JsResult<JsValue>),
    /// CommonJS source, whose `require` finds built-ins by id.
    Script(&'static str),
}

impl Builtin {
    pub const fn native(id: &'static str, exports: fn(&mut Context) -> JsResult<JsValue>) -> Self {
        Self { id, definition: Definition::Native(exports) }
    }
}

/// Whether this is the path that the source of a built-in runs under.
pub fn is_builtin(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(b"node:")
}
