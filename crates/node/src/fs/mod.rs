//! `node:fs` and `node:fs/promises`.
//!
//! An operation reads its arguments and gives work that touches only the runtime's
//! [`jsrun_world::files::FileSystem`]. `forms` runs that at once or on the pool. What is made of other
//! operations, such as streams and `cp`, is in JavaScript.

mod arguments;
mod constants;
mod content;
mod descriptors;
mod failure;
mod files;
mod forms;
mod outcomes;
mod paths;
mod recipes;
mod watch;
mod work;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue, js_string};
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::export;
use jsrun_host::modules::builtin;
use jsrun_world::files::Links::{Follow, Keep};
use jsrun_world::posix::{O_APPEND, O_TRUNC};

use crate::buffer::ByteView;
use arguments::Arguments;
use content::on_file;
pub(crate) use descriptors::Descriptors;
pub(crate) use forms::open_file;
use forms::{Form, Operation};
use outcomes::Classes;
use paths::{change, fchange, on_path, on_paths};
use work::Spelling;

/// The operations that `fs/promises` has as they are.
const BY_PATH: &[(&str, Operation)] = &[
    ("access", paths::access),
    ("chmod", |it| change(it, "chmod", Follow, Arguments::permissions)),
    ("chown", |it| change(it, "chown", Follow, Arguments::owner)),
    ("copyFile", paths::copy_file),
    ("lchown", |it| change(it, "lchown", Keep, Arguments::owner)),
    ("link", |it| {
        on_paths(it, ["existingPath", "newPath"], "link", |fs, from, to| fs.link(from, to))
    }),
    ("lstat", |it| paths::stat(it, "lstat", Keep)),
    ("lutimes", |it| change(it, "lutime", Keep, Arguments::times)),
    ("mkdir", paths::mkdir),
    ("mkdtemp", paths::mkdtemp),
    ("readdir", paths::readdir),
    ("readlink", paths::readlink),
    ("rename", |it| {
        on_paths(it, ["oldPath", "newPath"], "rename", |fs, from, to| fs.rename(from, to))
    }),
    ("rm", paths::rm),
    ("rmdir", paths::rmdir),
    ("stat", |it| paths::stat(it, "stat", Follow)),
    ("statfs", paths::statfs),
    ("symlink", paths::symlink),
    ("truncate", content::truncate),
    ("unlink", |it| on_path(it.path(0, "path")?, "unlink", |fs, path| fs.remove_file(path))),
    ("utimes", |it| change(it, "utime", Follow, Arguments::times)),
];

/// The operations that `fs/promises` has for a path or a `FileHandle`.
const WHOLE_FILE: &[(&str, Operation)] = &[
    ("appendFile", |it| content::write_whole(it, O_APPEND)),
    ("readFile", content::read_file),
    ("writeFile", |it| content::write_whole(it, O_TRUNC)),
];

/// The operations that `fs/promises` has behind `FileHandle`.
const BY_DESCRIPTOR: &[(&str, Operation)] = &[
    ("close", content::close),
    ("fchmod", |it| fchange(it, "fchmod", Arguments::permissions)),
    ("fchown", |it| fchange(it, "fchown", Arguments::owner)),
    ("fdatasync", |it| on_file(it.descriptor()?, "fdatasync", |file| file.sync())),
    ("fstat", paths::fstat),
    ("fsync", |it| on_file(it.descriptor()?, "fsync", |file| file.sync())),
    ("ftruncate", content::ftruncate),
    ("futimes", |it| fchange(it, "futime", Arguments::times)),
    ("open", content::open),
    ("read", content::read),
    ("readv", content::readv),
    ("write", content::write),
    ("writev", content::writev),
];

const COMPOSED: &str = "internal/fs/composed";
const HANDLE: &str = "internal/fs/handle";
const STREAMS: &str = "internal/fs/streams";
const WATCHERS: &str = "internal/fs/watchers";

fn add<'a>(
    members: Members<'a>,
    key: &str,
    (name, operation): (&'static str, Operation),
    form: Form,
) -> Members<'a> {
    members.closure(key, 0, move |_, values, context| {
        forms::call(name, operation, form, values, context)
    })
}

/// A function that loads the module `id` when it is first called, and is its export `name`.
fn forward<'a>(
    members: Members<'a>,
    key: &str,
    id: &'static str,
    name: &'static str,
) -> Members<'a> {
    members.closure(key, 0, move |this, values, context| {
        errors::expect_function(name, &export(id, name, context)?, context)?
            .call(this, values, context)
    })
}

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let classes = Classes::of(context)?;
    let mut members = Members::new(context);
    let special: [(_, Operation); 2] = [("exists", paths::exists), ("realpath", paths::realpath)];
    for &entry in BY_PATH.iter().chain(WHOLE_FILE).chain(BY_DESCRIPTOR).chain(&special) {
        members = add(members, entry.0, entry, Form::Callback);
        members = add(members, &format!("{}Sync", entry.0), entry, Form::Sync);
    }
    for name in
        ["cp", "cpSync", "glob", "globSync", "opendir", "opendirSync", "mkdtempDisposableSync"]
    {
        members = forward(members, name, COMPOSED, name);
    }
    for name in ["createReadStream", "createWriteStream"] {
        members = forward(members, name, STREAMS, name);
    }
    members = forward(members, "openAsBlob", "internal/buffer/blob", "openAsBlob");
    for name in ["watchFile", "unwatchFile"] {
        members = forward(members, name, "internal/fs/watch_file", name);
    }
    members = forward(members, "watch", WATCHERS, "watch");
    let fs = members
        .value("Stats", classes.stats.0.clone())
        .value("Dirent", classes.dirent.0.clone())
        .lazy("Dir", |context| export("internal/fs/directory", "Dir", context))
        .lazy("ReadStream", |context| export(STREAMS, "ReadStream", context))
        .lazy("WriteStream", |context| export(STREAMS, "WriteStream", context))
        .lazy("constants", constants::constants)
        .lazy("promises", |context| builtin::require("fs/promises", context))
        .finish();
    decorate(&fs, context)?;
    Ok(fs.into())
}

/// Adds `realpath.native`, and what `util.promisify` needs for the callbacks of unusual shape.
fn decorate(fs: &JsObject, context: &mut Context) -> JsResult<()> {
    let function =
        |name: &str, context: &mut Context| fs.get(js_string!(name), context)?.to_object(context);
    for (name, form) in [("realpath", Form::Callback), ("realpathSync", Form::Sync)] {
        let members = Members::of(&function(name, context)?, context);
        add(members, "native", ("realpath", paths::native_realpath), form);
    }
    let custom = bind::registered_symbol("nodejs.util.promisify.custom", context)?;
    let unusual = BY_DESCRIPTOR
        .iter()
        .filter(|(name, _)| name.starts_with("read") || name.starts_with("write"));
    for &(name, operation) in unusual.chain(&[("exists", paths::exists as Operation)]) {
        let body = boa_engine::NativeFunction::from_copy_closure(move |_, values, context| {
            forms::call(name, operation, Form::Promise, values, context)
        });
        let promisified = bind::named(name, 0, body, context);
        Members::of(&function(name, context)?, context).hidden().keyed(custom.clone(), promisified);
    }
    Ok(())
}

pub(crate) fn promises_module(context: &mut Context) -> JsResult<JsValue> {
    let mut members = Members::new(context);
    for &entry in BY_PATH.iter().chain(&[("realpath", paths::native_realpath as Operation)]) {
        members = add(members, entry.0, entry, Form::Promise);
    }
    for &(name, operation) in WHOLE_FILE {
        members = members.closure(name, 0, move |_, values, context| {
            if needs_script(name, values, context)? {
                let values = [&[js_string!(name).into()], values].concat();
                return crate::call_export(HANDLE, "wholeFile", &values, context);
            }
            forms::call(name, operation, Form::Promise, values, context)
        });
    }
    members = forward(members, "cp", COMPOSED, "cpPromise");
    members = forward(members, "opendir", COMPOSED, "opendirPromise");
    members = forward(members, "mkdtempDisposable", COMPOSED, "mkdtempDisposablePromise");
    members = forward(members, "glob", COMPOSED, "globIterator");
    members = forward(members, "watch", WATCHERS, "watchPromise");
    members = forward(members, "open", HANDLE, "open");
    members.lazy("constants", |context| export("fs", "constants", context)).into_result()
}

/// Whether a call on a whole file has a `FileHandle` for its file or an iterable for its data.
fn needs_script(name: &str, values: &[JsValue], context: &mut Context) -> JsResult<bool> {
    if let Some(file) = values.get_or_undefined(0).as_object()
        && file.has_property(js_string!("fd"), context)?
    {
        return Ok(true);
    }
    let data = values.get_or_undefined(1);
    match data.as_object() {
        Some(chunks) if name != "readFile" && ByteView::of(data, context).is_none() => {
            Ok(chunks.has_property(JsSymbol::iterator(), context)?
                || chunks.has_property(JsSymbol::async_iterator(), context)?)
        }
        _ => Ok(false),
    }
}

/// `internal/fs/native`.
pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    let operations = BY_DESCRIPTOR.iter().chain(WHOLE_FILE);
    let promised = operations
        .fold(Members::new(context), |all, &entry| add(all, entry.0, entry, Form::Promise));
    let members = Members::new(context)
        .value("promised", promised.finish())
        .method("checkEncoding", 1, |_, values, context| {
            Arguments::new(values, Form::Sync, context).spelled_options(0, Spelling::Buffer)?;
            Ok(JsValue::undefined())
        })
        .method("keep", 2, |_, values, context| {
            let [descriptor, keeps] = [0, 1].map(|at| values.get_or_undefined(at));
            Descriptors::of(context)?
                .keep(descriptor.to_u32(context)? as usize, keeps.to_boolean());
            Ok(JsValue::undefined())
        })
        .method("checkPath", 2, |_, values, context| {
            let [given, name] = [0, 1].map(|at| values.get_or_undefined(at));
            let name = name.as_string().map_or("path".into(), |name| name.to_std_string_lossy());
            let path = Arguments::new(values, Form::Sync, context).path(0, &name)?;
            let is_bytes = ByteView::of(given, context).is_some();
            Ok(if is_bytes { given.clone() } else { js_string!(&*path.to_string_lossy()).into() })
        });
    let members = add(members, "statOrZeros", ("stat", paths::stat_or_zeros), Form::Callback);
    watch::add_members(members).into_result()
}
