//! The host that `scripts/test262` drives. Each line of input asks for one run in a new context,
//! and is answered by a line that says how the run ended.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::builtins::is_html_dda::IsHTMLDDA;
use boa_engine::builtins::promise::PromiseState;
use boa_engine::module::SimpleModuleLoader;
use boa_engine::object::ObjectInitializer;
use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::property::Attribute;
use boa_engine::{
    Context, JsArgs, JsError, JsObject, JsResult, JsValue, Module, NativeFunction, Script, Source,
    js_string,
};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
struct Request {
    harness: String,
    path: PathBuf,
    source: String,
    module: bool,
    can_block: bool,
}

#[derive(Default, Serialize)]
struct Answer {
    parsed: bool,
    error: Option<String>,
    printed: String,
}

thread_local!(static ANSWER: RefCell<Answer> = RefCell::default());

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in io::stdin().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let loader = Rc::new(SimpleModuleLoader::new(request.path.with_file_name(""))?);
        let builder = Context::builder().module_loader(loader.clone());
        let context = &mut builder.can_block(request.can_block).build()?;
        let error = run(&request, &loader, context).err().map(|error| describe(error, context));
        println!("{}", serde_json::to_string(&Answer { error, ..ANSWER.take() })?);
    }
    Ok(())
}

fn run(request: &Request, loader: &SimpleModuleLoader, context: &mut Context) -> JsResult<()> {
    define_host_globals(context)?;
    context.eval(Source::from_bytes(&request.harness).with_path(Path::new("harness.js")))?;
    let source = Source::from_bytes(&request.source).with_path(&request.path);
    if !request.module {
        let script = Script::parse(source, None, context)?;
        ANSWER.with_borrow_mut(|answer| answer.parsed = true);
        script.evaluate(context)?;
        return context.run_jobs();
    }
    let module = Module::parse(source, None, context)?;
    ANSWER.with_borrow_mut(|answer| answer.parsed = true);
    loader.insert(request.path.clone(), module.clone());
    let evaluation = module.load_link_evaluate(context);
    context.run_jobs()?;
    match evaluation.state() {
        PromiseState::Fulfilled(_) => Ok(()),
        PromiseState::Rejected(reason) => Err(JsError::from_opaque(reason)),
        PromiseState::Pending => Err(JsError::from_opaque(js_string!("never ends").into())),
    }
}

fn describe(error: JsError, context: &mut Context) -> String {
    let text = error.into_opaque(context).and_then(|value| value.to_string(context));
    text.map_or_else(|error| error.to_string(), |text| text.to_std_string_lossy())
}

/// Gives the current realm `print` and `$262`, and returns the latter.
fn define_host_globals(context: &mut Context) -> JsResult<JsValue> {
    let global = context.global_object();
    let html_dda = JsObject::from_proto_and_data(None, IsHTMLDDA);
    let host = ObjectInitializer::new(context)
        .property(js_string!("global"), global, Attribute::all())
        .property(js_string!("IsHTMLDDA"), html_dda, Attribute::all())
        .function(NativeFunction::from_fn_ptr(create_realm), js_string!("createRealm"), 0)
        .function(NativeFunction::from_fn_ptr(detach), js_string!("detachArrayBuffer"), 1)
        .function(NativeFunction::from_fn_ptr(eval_script), js_string!("evalScript"), 1)
        .function(NativeFunction::from_fn_ptr(collect), js_string!("gc"), 0)
        .build();
    let hidden = Attribute::WRITABLE | Attribute::CONFIGURABLE;
    context.register_global_property(js_string!("$262"), host.clone(), hidden)?;
    let print = NativeFunction::from_fn_ptr(print);
    context.register_global_builtin_callable(js_string!("print"), 1, print)?;
    Ok(host.into())
}

fn print(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = args.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    ANSWER.with_borrow_mut(|answer| answer.printed += &text);
    Ok(JsValue::undefined())
}

fn create_realm(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let realm = context.create_realm()?;
    let outer = context.enter_realm(realm);
    let host = define_host_globals(context);
    context.enter_realm(outer);
    host
}

fn detach(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let buffer = JsArrayBuffer::from_object(args.get_or_undefined(0).to_object(context)?)?;
    if buffer.data().is_some() {
        buffer.detach(&JsValue::undefined())?;
    }
    Ok(JsValue::undefined())
}

fn eval_script(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = args.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    context.eval(Source::from_bytes(&source))
}

fn collect(_: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    boa_engine::heap::collect();
    Ok(JsValue::undefined())
}
