//! The operations on names, directories and attributes.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use boa_engine::JsResult;
use jsrun_host::bind;
use jsrun_world::files::{Change, FileSystem, Kind, Links, errno};
use jsrun_world::posix;

use super::arguments::Arguments;
use super::content::on_file;
use super::forms::{Form, Task};
use super::recipes::{self, Depth};
use super::work::{During, Failure, Outcome, Spelling, Step, delayed, work};
use crate::process;

const COPYFILE_EXCL: i32 = 1;
const COPYFILE_FICLONE_FORCE: i32 = 4;

/// An operation that is one call on a path.
pub(super) fn on_path<T: Into<Step>>(
    path: PathBuf,
    syscall: &'static str,
    call: impl FnOnce(&dyn FileSystem, &Path) -> io::Result<T> + Send + 'static,
) -> JsResult<Task> {
    Task::new(move |files| call(&*files.system, &path).during(syscall, &[&path]))
}

/// An operation that is one call on two paths, the arguments with these `names`.
pub(super) fn on_paths(
    arguments: &mut Arguments,
    names: [&str; 2],
    syscall: &'static str,
    call: impl FnOnce(&dyn FileSystem, &Path, &Path) -> io::Result<()> + Send + 'static,
) -> JsResult<Task> {
    let (from, to) = (arguments.path(0, names[0])?, arguments.path(1, names[1])?);
    Task::new(move |files| call(&*files.system, &from, &to).during(syscall, &[&from, &to]))
}

fn spelled(path: PathBuf, spelling: Spelling) -> Outcome {
    Outcome::Data(path.into_os_string().into_encoded_bytes(), spelling)
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

pub(super) fn stat(
    arguments: &mut Arguments,
    syscall: &'static str,
    links: Links,
) -> JsResult<Task> {
    let (path, options) = (arguments.path(0, "path")?, arguments.options(1)?);
    let precision = arguments.precision(&options)?;
    let forgives = arguments.option(&options, "throwIfNoEntry")?.as_boolean() == Some(false);
    let task = on_path(path, syscall, move |fs, path| match fs.stat(path, links) {
        Err(error) if forgives && is_missing(&error) => Ok(Outcome::Nothing),
        result => Ok(Outcome::Stat(result?, precision)),
    });
    Ok(Task { signal: arguments.signal(&options)?, ..task? })
}

/// For `watchFile`, to which a file that cannot be reached is all zeros.
pub(super) fn stat_or_zeros(arguments: &mut Arguments) -> JsResult<Task> {
    let (path, options) = (arguments.path(0, "path")?, arguments.options(1)?);
    let precision = arguments.precision(&options)?;
    on_path(path, "stat", move |fs, path| {
        Ok(Outcome::Stat(fs.stat(path, Links::Follow).unwrap_or_default(), precision))
    })
}

pub(super) fn statfs(arguments: &mut Arguments) -> JsResult<Task> {
    let (path, options) = (arguments.path(0, "path")?, arguments.options(1)?);
    let precision = arguments.precision(&options)?;
    on_path(path, "statfs", move |fs, path| Ok(Outcome::Capacity(fs.capacity(path)?, precision)))
}

pub(super) fn fstat(arguments: &mut Arguments) -> JsResult<Task> {
    let (descriptor, options) = (arguments.descriptor()?, arguments.options(1)?);
    let precision = arguments.precision(&options)?;
    let task = on_file(descriptor, "fstat", move |file| Ok(Outcome::Stat(file.stat()?, precision)));
    Ok(Task { signal: arguments.signal(&options)?, ..task? })
}

pub(super) fn access(arguments: &mut Arguments) -> JsResult<Task> {
    let (path, mode) = (arguments.path(0, "path")?, arguments.selector(1)?);
    on_path(path, "access", move |fs, path| fs.access(path, mode))
}

pub(super) fn exists(arguments: &mut Arguments) -> JsResult<Task> {
    struct Warned;
    let path = arguments.path(0, "path");
    let is_mistyped = path.is_err() && !arguments.at(0).is_string();
    if is_mistyped && arguments.form == Form::Sync {
        bind::local(arguments.context, |context| {
            let message = "Passing invalid argument types to fs.existsSync is deprecated";
            process::warn("DeprecationWarning", message, Some("DEP0187"), context).map(|()| Warned)
        })?;
    }
    let path = path.unwrap_or_default();
    Task::new(move |files| Ok(Outcome::Answer(files.system.access(&path, posix::F_OK).is_ok())))
}

/// Changes the attributes of the file at the first argument, as the rest say.
pub(super) fn change<'a>(
    arguments: &mut Arguments<'a>,
    syscall: &'static str,
    links: Links,
    read: fn(&mut Arguments<'a>) -> JsResult<Change>,
) -> JsResult<Task> {
    let (path, change) = (arguments.path(0, "path")?, read(arguments)?);
    on_path(path, syscall, move |fs, path| fs.change(path, links, change))
}

/// The same, by descriptor.
pub(super) fn fchange<'a>(
    arguments: &mut Arguments<'a>,
    syscall: &'static str,
    read: fn(&mut Arguments<'a>) -> JsResult<Change>,
) -> JsResult<Task> {
    let (descriptor, change) = (arguments.descriptor()?, read(arguments)?);
    on_file(descriptor, syscall, move |file| file.change(change))
}

pub(super) fn readdir(arguments: &mut Arguments) -> JsResult<Task> {
    let (options, spelling) = arguments.spelled_options(1, Spelling::UTF8)?;
    let path = arguments.path(0, "path")?;
    let depth =
        if arguments.switch(&options, "recursive")? { Depth::ThroughLinks } else { Depth::One };
    let with_types = arguments.option(&options, "withFileTypes")?.to_boolean();
    Task::new(move |files| {
        let entries = recipes::walk(&*files.system, &path, depth)?;
        Ok(if with_types {
            Outcome::Entries(path, entries, spelling)
        } else {
            Outcome::Names(entries, spelling)
        })
    })
}

pub(super) fn mkdir(arguments: &mut Arguments) -> JsResult<Task> {
    let path = arguments.path(0, "path")?;
    let (mut mode, mut recursive) = (arguments.at(1).clone(), false);
    if mode.is_object() {
        let options = arguments.options(1)?;
        (mode, recursive) =
            (arguments.option(&options, "mode")?, arguments.strict_switch(&options, "recursive")?);
    }
    let mode = arguments.mode(&mode, Some(0o777))?;
    arguments.has_steps = recursive;
    on_path(path, "mkdir", move |fs, path| {
        let first = if recursive {
            recipes::make_dirs(fs, path, mode)?
        } else {
            fs.make_dir(path, mode).map(|()| None)?
        };
        Ok(first.map_or(Outcome::Nothing, |first| spelled(first, Spelling::UTF8)))
    })
}

pub(super) fn mkdtemp(arguments: &mut Arguments) -> JsResult<Task> {
    let (spelling, prefix) = (arguments.path_spelling()?, arguments.path(0, "prefix")?);
    let mut template = prefix.clone();
    template.as_mut_os_string().push("XXXXXX");
    on_path(template, "mkdtemp", move |fs, _| Ok(spelled(fs.make_temp_dir(&prefix)?, spelling)))
}

pub(super) fn rmdir(arguments: &mut Arguments) -> JsResult<Task> {
    let (path, options) = (arguments.path(0, "path")?, arguments.options(1)?);
    let recursive = arguments.option(&options, "recursive")?;
    if !recursive.is_undefined() {
        return Err(arguments.invalid("options.recursive", &recursive, "is no longer supported"));
    }
    on_path(path, "rmdir", |fs, path| fs.remove_dir(path))
}

/// Node looks at the path twice before it removes anything.
pub(super) fn rm(arguments: &mut Arguments) -> JsResult<Task> {
    let (path, options) = (arguments.path(0, "path")?, arguments.options(1)?);
    let (force, recursive) = (
        arguments.strict_switch(&options, "force")?,
        arguments.strict_switch(&options, "recursive")?,
    );
    arguments.has_steps = recursive;
    let mut count = |name: &str, most: u32| {
        let value = arguments.option(&options, name)?;
        arguments.integer(&format!("options.{name}"), &value, 0..=most.into())
    };
    let delay = count("retryDelay", i32::MAX as u32)?.unwrap_or(100);
    let delay = Duration::from_millis(delay as u64);
    let retries = count("maxRetries", u32::MAX)?.filter(|_| recursive).unwrap_or(0) as u32;
    Task::new(move |files| {
        let kind = match files.system.stat(&path, Links::Keep) {
            Err(error) if force && is_missing(&error) => return Ok(delayed(1, ().into())),
            result => result.during("lstat", &[&path])?.kind(),
        };
        if kind == Kind::Directory && !recursive {
            return Err(Failure::Directory(path));
        }
        let remove = work(move |files| {
            recipes::retry(retries, delay, || recipes::remove(&*files.system, &path, kind))
        });
        Ok(delayed(1, Step::Next(remove)))
    })
}

pub(super) fn symlink(arguments: &mut Arguments) -> JsResult<Task> {
    // The type matters only on Windows.
    let kind = arguments.at(2);
    let is_known = kind
        .as_string()
        .is_some_and(|kind| ["dir", "file", "junction"].iter().any(|it| kind == *it));
    if !is_known && !kind.is_null_or_undefined() {
        let reason = "must be one of: 'dir', 'file', 'junction', null, undefined";
        return Err(arguments.invalid("type", kind, reason));
    }
    on_paths(arguments, ["target", "path"], "symlink", |fs, target, path| fs.symlink(target, path))
}

pub(super) fn copy_file(arguments: &mut Arguments) -> JsResult<Task> {
    let mode = arguments.selector(2)?;
    let flags = if mode & COPYFILE_EXCL == 0 { 0 } else { posix::O_EXCL };
    arguments.has_steps = true;
    on_paths(arguments, ["src", "dest"], "copyfile", move |fs, from, to| {
        // As on a file system that cannot share blocks between files.
        if mode & COPYFILE_FICLONE_FORCE != 0 {
            return fs.stat(from, Links::Follow).and(Err(errno(posix::ENOTSUP)));
        }
        recipes::copy(fs, from, to, flags)
    })
}

pub(super) fn readlink(arguments: &mut Arguments) -> JsResult<Task> {
    let (spelling, path) = (arguments.path_spelling()?, arguments.path(0, "path")?);
    on_path(path, "readlink", move |fs, path| Ok(spelled(fs.read_link(path)?, spelling)))
}

/// `realpath.native`, and the `realpath` of `fs/promises`.
pub(super) fn native_realpath(arguments: &mut Arguments) -> JsResult<Task> {
    let (spelling, path) = (arguments.path_spelling()?, arguments.path(0, "path")?);
    on_path(path, "realpath", move |fs, path| Ok(spelled(fs.real_path(path)?, spelling)))
}

/// Node takes a round trip for each step of the path, and names the first that is missing.
pub(super) fn realpath(arguments: &mut Arguments) -> JsResult<Task> {
    let (spelling, path) = (arguments.path_spelling()?, arguments.path(0, "path")?);
    let path = crate::path::resolved(&path, arguments.context);
    Task::new(move |files| {
        let fs = &files.system;
        let real = fs.real_path(&path);
        let broken = path
            .ancestors()
            .take_while(|step| real.is_err() && fs.stat(step, Links::Keep).is_err())
            .last();
        let real = real
            .during(if broken.is_some() { "lstat" } else { "stat" }, &[broken.unwrap_or(&path)])?;
        Ok(delayed(path.components().count().saturating_sub(2), spelled(real, spelling).into()))
    })
}
