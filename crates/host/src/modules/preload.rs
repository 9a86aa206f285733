//! The modules that run before the entry script, for `--require` and `--import`.

use std::cell::Cell;
use std::path::Path;

use boa_engine::{Context, JsResult, JsValue, js_string};

use super::commonjs::CommonJs;
use super::{compile, main_module};
use crate::bind;
use crate::running::uncaught::{self, Origin};
use crate::state::State;

const NAME: &str = "[preload]";

type Main = Box<dyn FnOnce(&mut Context) -> JsResult<()>>;

/// What runs once the imports have.
#[derive(Default)]
struct Waiting(Cell<Option<Main>>);

/// Runs them, and then `main`. As in Node, any import puts that off until a microtask.
pub fn then(
    main: impl FnOnce(&mut Context) -> JsResult<()> + 'static,
    context: &mut Context,
) -> JsResult<()> {
    let flags = &State::of(context).flags;
    if flags.require.is_empty() && flags.import.is_empty() {
        return main(context);
    }
    let path = super::working_directory(context).join(NAME);
    let asker = CommonJs::of(context)?.stand_in(Path::new(NAME), &path, context)?;
    for specifier in &flags.require {
        bind::invoke(&asker, js_string!("require"), &[js_string!(&**specifier).into()], context)?;
    }
    if flags.import.is_empty() {
        return main(context);
    }
    bind::local(context, |_| Ok(Waiting::default()))?.0.set(Some(Box::new(main)));
    let imports = flags.import.iter().map(|it| format!("await import({it:?});"));
    let module =
        compile::module(Path::new("node:internal/preload"), &String::from_iter(imports), context)?;
    main_module::start(module, &path, Some(resume), context)
}

fn resume(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(main) = bind::existing::<Waiting>(context).and_then(|it| it.0.take()) {
        uncaught::catch(main(context), Origin::Exception, context)?;
    }
    Ok(JsValue::undefined())
}
