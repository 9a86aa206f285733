//! Finding, loading and running modules.

pub(crate) mod builtin;

use std::path::{Path, PathBuf};

use boa_engine::{Context, JsObject, JsResult, JsValue, Source, js_string};

use crate::Error;
use crate::bind::{self, Members, errors};
use crate::runtime::State;

/// The program's main script.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A CommonJS or ES module file, as in `node FILE`.
    File(PathBuf),
    /// Code, as in `node -e CODE`.
    Eval(String),
    /// Code whose value is printed, as in `node -p CODE`.
    Print(String),
    /// Code that came from standard input, as in `node -`.
    Stdin(String),
}

/// Runs the entry script. The outer error is a file that cannot be read, the inner an exception.
pub(crate) fn run_entry(entry: &Entry, context: &mut Context) -> Result<JsResult<()>, Error> {
    let (path, source) = match entry {
        Entry::File(path) => {
            let unreadable =
                |error| Error::Load(format!("cannot read {}: {error}", path.display()));
            (
                path.canonicalize().map_err(unreadable)?,
                std::fs::read_to_string(path).map_err(unreadable)?,
            )
        }
        Entry::Eval(code) | Entry::Print(code) => ("[eval]".into(), code.clone()),
        Entry::Stdin(code) => ("[stdin]".into(), code.clone()),
    };
    State::of(context).sources.borrow_mut().insert(path.clone(), source.as_str().into());
    Ok(compile(&source, &path, context).and_then(|body| {
        let exports = JsValue::from(bind::object(context));
        let module = Members::new(context).value("exports", exports.clone()).finish();
        let require = bind::function("require", 1, builtin::require_by_id, context);
        let [file, folder] = [path.clone(), path.with_file_name("")]
            .map(|path| js_string!(&*path.to_string_lossy()));
        let arguments =
            [exports.clone(), require.into(), module.into(), file.into(), folder.into()];
        body.call(&exports, &arguments, context).map(drop)
    }))
}

/// The warning to show at exit if the entry module still waits at a top-level `await`.
pub(crate) fn unsettled_entry(_: &mut Context) -> Option<String> {
    None
}

fn compile(source: &str, path: &Path, context: &mut Context) -> JsResult<JsObject> {
    let wrapped =
        format!("(function (exports, require, module, __filename, __dirname) {{{source}\n}})");
    let body = context.eval(Source::from_bytes(&wrapped).with_path(path))?;
    errors::expect_function("module", &body, context)
}
