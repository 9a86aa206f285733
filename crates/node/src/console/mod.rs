//! The global console, and the methods of each `new Console(...)`.

mod colour;
mod methods;
mod table;
mod target;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use boa_engine::{
    Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction,
    Trace, js_string,
};
use boa_gc::Gc;
use jsrun_host::bind::{self, Members};
use jsrun_world::Stream;
use rustc_hash::FxHashMap;

use super::inspect::{self, Options, text};
pub(crate) use colour::wants_colour;
use target::Target;

/// One console's state, shared by its methods.
#[derive(Trace, Finalize)]
struct Console {
    object: JsObject,
    /// For `new Console`, a JavaScript object of the settings: see `internal/console/class`.
    settings: Option<JsObject>,
    #[unsafe_ignore_trace]
    group_width: usize,
    #[unsafe_ignore_trace]
    indent: Cell<usize>,
    #[unsafe_ignore_trace]
    counts: RefCell<FxHashMap<JsString, u64>>,
    /// When each timer was started, on the loop's clock.
    #[unsafe_ignore_trace]
    timers: RefCell<FxHashMap<JsString, Duration>>,
}

impl Console {
    /// Defines every method on `members`, bound to a new console that belongs to `object`.
    fn bind<'a>(
        object: &JsObject,
        settings: Option<JsObject>,
        group_width: usize,
        context: &'a Context,
        members: Members<'a>,
    ) -> Members<'a> {
        let (indent, counts, timers) = Default::default();
        let console =
            Gc::new(Self { object: object.clone(), settings, group_width, indent, counts, timers });
        methods::ALL.iter().fold(members, |members, &(name, method)| {
            let body = move |_: &JsValue,
                             arguments: &[JsValue],
                             console: &Gc<Self>,
                             context: &mut Context| {
                method(console, arguments, context).map(|()| JsValue::undefined())
            };
            let body = NativeFunction::from_copy_closure_with_captures(body, console.clone());
            members.value(name, bind::named(name, 0, body, context))
        })
    }

    /// How values are shown on `target`.
    fn options(&self, target: &Target, context: &mut Context) -> JsResult<Options> {
        let mut options = Options::current(context)?;
        let Some(settings) = &self.settings else {
            options.colors |= target.wants_colour(context)?;
            return Ok(options);
        };
        let chosen = bind::invoke(settings, js_string!("optionsFor"), &[target.object()], context)?;
        options.read(&chosen.to_object(context)?, context)?;
        Ok(options)
    }

    fn print(&self, stream: Stream, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        let target = Target::of(self, stream, context)?;
        let options = match arguments {
            [only] if only.is_string() => Options::default(),
            _ => self.options(&target, context)?,
        };
        let mut line = String::with_capacity(128);
        inspect::format_into(&mut line, arguments, &options, context)?;
        self.write_line(&target, line, context)
    }

    fn write_line(&self, target: &Target, mut line: String, context: &mut Context) -> JsResult<()> {
        let indent = self.indent.get();
        if indent > 0 {
            line = " ".repeat(indent) + &text::indented(line, indent);
        }
        line.push('\n');
        target.write(self, &line, context)
    }

    /// Calls a method through the object, where a script may have replaced it.
    fn call(&self, method: JsString, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        bind::invoke(&self.object, method, arguments, context).map(drop)
    }
}

/// The global console.
pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    // These three speak only to an attached debugger, in Node too.
    let for_debugger: bind::Native = |_, _, _| Ok(JsValue::undefined());
    let object = bind::object(context);
    Console::bind(&object, None, 2, context, Members::of(&object, context))
        .lazy("Console", |context| jsrun_host::export("internal/console/class", "Console", context))
        .method("profile", 0, for_debugger)
        .method("profileEnd", 0, for_debugger)
        .method("timeStamp", 0, for_debugger)
        .hidden()
        .lazy("_stdout", |context| jsrun_host::export("process", "stdout", context))
        .lazy("_stderr", |context| jsrun_host::export("process", "stderr", context))
        .keyed(JsSymbol::to_string_tag(), js_string!("console"));
    Ok(object.into())
}

/// What `internal/console/class` builds `Console` from.
pub(crate) fn binding(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context)
        .method("createMethods", 3, |_, arguments, context| {
            let object = arguments.get_or_undefined(0).to_object(context)?;
            let settings = arguments.get_or_undefined(1).as_object();
            let group_width = arguments.get_or_undefined(2).to_u32(context)? as usize;
            Console::bind(&object, settings, group_width, context, Members::new(context))
                .into_result()
        })
        .method("wantsColour", 1, |_, arguments, context| {
            let target = match arguments.get_or_undefined(0) {
                name if name.is_string() => {
                    let is_error = name.as_string().is_some_and(|name| name == "stderr");
                    Target::standard(if is_error { Stream::Err } else { Stream::Out }, context)?
                }
                stream => Target::Writable(stream.to_object(context)?),
            };
            target.wants_colour(context).map(JsValue::from)
        })
        .into_result()
}
