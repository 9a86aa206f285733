//! Realms, and running code in them. `index.js` is the module, and `global.js` ties a realm's global
//! object to the script's own.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use boa_engine::builtins::error::Error;
use boa_engine::realm::Realm;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsError, JsObject, JsResult, JsValue, Origin, Origins,
    Script, Source, Trace, js_string,
};
use jsrun_host::bind::reflect::Disguised;
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::{Guest, State, modules, uncaught};

#[derive(Trace, Finalize, JsData)]
struct Handle(Realm);

pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context)
        .frameless()
        .method("createRealm", 2, create_realm)
        .method("check", 1, |_, arguments, context| {
            let piece = Piece::new(arguments.get_or_undefined(0), context)?;
            // Parsing declares the script's names, so it gets a realm that nobody else sees.
            let realm = Guest { compiles_strings: false }.realm(None, context)?;
            let parsed = within(Some(realm), context, |context| {
                Script::parse(piece.source(), None, context)
            });
            parsed.map(|_| JsValue::undefined()).map_err(|error| quoting(error, context))
        })
        .method("run", 4, run)
        .method("compileFunction", 3, compile_function)
        .method("mapUrl", 1, |_, arguments, context| {
            let code = bind::utf8(&arguments.get_or_undefined(0).to_string(context)?);
            Ok(modules::map_url(&code).map(|url| js_string!(url).into()).unwrap_or_default())
        })
        .into_result()
}

fn create_realm(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let own = JsObject::from_proto_and_data(None, Disguised);
    let traps = arguments.get_or_undefined(0).as_object();
    let proxy = traps.map(|traps| bind::proxy(own.clone(), traps, context)).transpose()?;
    let guest = Guest { compiles_strings: arguments.get_or_undefined(1).to_boolean() };
    let realm = guest.realm(proxy, context)?;
    own.set_prototype(Some(realm.intrinsics().constructors().object().prototype()));
    let global = within(Some(realm.clone()), context, |context| {
        crate::atomics::object(context).map(|_| context.global_object())
    })?;
    let handle = JsObject::from_proto_and_data(None, Handle(realm));
    Members::of(&handle, context).value("global", global).into_result()
}

fn realm_of(handle: &JsValue) -> Option<Realm> {
    Some(handle.as_object()?.downcast_ref::<Handle>()?.0.clone())
}

/// Does `work` in a realm, or in this one.
fn within<T>(
    realm: Option<Realm>,
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<T> {
    let inner = realm.unwrap_or_else(|| context.realm().clone());
    let outer = context.enter_realm(inner);
    let outcome = work(context);
    context.enter_realm(outer);
    outcome
}

/// Code, and where it stands in its file.
#[derive(Debug)]
struct Piece {
    code: Vec<u16>,
    path: PathBuf,
    offsets: [i32; 2],
}

impl Piece {
    fn new(given: &JsValue, context: &mut Context) -> JsResult<Rc<Self>> {
        let given = given.to_object(context)?;
        let code = given.get(js_string!("code"), context)?.to_string(context)?.to_vec();
        let path = bind::text_property(&given, "filename", context)?.unwrap_or_default().into();
        let mut offset = |name| given.get(js_string!(name), context)?.to_i32(context);
        Ok(Rc::new(Self { code, path, offsets: [offset("lineOffset")?, offset("columnOffset")?] }))
    }

    fn source(self: &Rc<Self>) -> Source<'_> {
        let origins = (self.offsets != [0, 0]).then(|| Rc::clone(self) as _);
        Source::from_utf16(&self.code).with_path(&self.path).with_origins(origins)
    }
}

impl Origins for Piece {
    fn find(&self, line: u32, column: u32) -> Option<Origin<'_>> {
        let [down, right] = self.offsets;
        let column = column.saturating_add_signed(if line == 1 { right } else { 0 });
        Some(Origin {
            path: &self.path,
            line: line.saturating_add_signed(down).max(1),
            column: column.max(1),
        })
    }

    fn text(&self, _: &Path) -> Option<&str> {
        None
    }
}

fn run(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [piece, realm, timeout, quotes] = [0, 1, 2, 3].map(|at| arguments.get_or_undefined(at));
    let piece = Piece::new(piece, context)?;
    let evaluate = |context: &mut Context| {
        within(realm_of(realm), context, |context| {
            let outcome =
                Script::parse(piece.source(), None, context).and_then(|it| it.evaluate(context));
            outcome
                .map_err(|error| if quotes.to_boolean() { quoting(error, context) } else { error })
        })
    };
    match timeout.as_number() {
        Some(millis) => limited(millis as u64, evaluate, context),
        None => evaluate(context),
    }
}

/// The limit is in real time on either clock, since a busy script does not move the virtual one.
fn limited(
    millis: u64,
    work: impl FnOnce(&mut Context) -> JsResult<JsValue>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (state, is_late) = (State::of(context), Arc::new(AtomicBool::new(false)));
    let (interrupt, noted) = (state.interrupt.clone(), Arc::clone(&is_late));
    let ring = Box::new(move || {
        // An interrupt that is there already is someone else's, and must go on unwinding.
        if !interrupt.is_set() {
            noted.store(true, Ordering::SeqCst);
            interrupt.interrupt();
        }
    });
    let bell = state.world.process.usage.ring_after(Duration::from_millis(millis), ring);
    let bell = bell.map_err(JsError::from_rust)?;
    let outcome = work(context);
    drop(bell);
    if !is_late.load(Ordering::SeqCst) || state.ending.borrow().is_some() {
        return outcome;
    }
    context.forget_interrupt();
    let message = format!("Script execution timed out after {millis}ms");
    Err(errors::error("ERR_SCRIPT_EXECUTION_TIMEOUT", message, context))
}

fn compile_function(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let piece = Piece::new(arguments.get_or_undefined(0), context)?;
    let parameters = bind::utf8(&arguments.get_or_undefined(2).to_string(context)?);
    within(realm_of(arguments.get_or_undefined(1)), context, |context| {
        let function = context.compile_function(piece.source(), &[&parameters]);
        function.map(JsValue::from).map_err(|error| quoting(error, context))
    })
}

/// Puts the line that threw at the head of an error's stack, as `displayErrors` asks.
fn quoting(error: JsError, context: &mut Context) -> JsError {
    let Some(quoted) = uncaught::quoted_site(&error) else { return error };
    let thrown = match error.clone().into_opaque(context) {
        Ok(thrown) => thrown,
        Err(uncatchable) => return uncatchable,
    };
    let Some(object) = thrown.as_object().filter(JsObject::is::<Error>) else { return error };
    if let Ok(Some(stack)) = bind::text_property(&object, "stack", context)
        && !stack.starts_with(&quoted)
    {
        object
            .set(js_string!("stack"), js_string!(format!("{quoted}\n\n{stack}")), false, context)
            .ok();
    }
    if error.as_opaque().is_some() { error } else { JsError::from_opaque(thrown) }
}
