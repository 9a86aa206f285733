//! Reads a command that JavaScript has checked.

use std::io;
use std::path::PathBuf;

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Options, key, system};
use jsrun_world::children::{Command, Stdio};
use jsrun_world::files::errno;
use jsrun_world::posix::{Descriptor, EBADF, EINVAL};
use jsrun_world::{Refusal, Stream};

use crate::{fs, net};

/// The inner error is one that the system would give.
pub(super) fn read(given: &JsValue, context: &mut Context) -> JsResult<io::Result<Command>> {
    system::granted(|world| &world.children, "start a child process", context)?;
    let given = Options::new(given);
    let mut stdio = Vec::new();
    bind::for_each(&given.get(key!("stdio"), context)?, context, |entry, context| {
        stdio.push(descriptor(&entry, context)?);
        Ok(())
    })?;
    let pairs = texts(&given.get(key!("env"), context)?, context)?;
    let pairs = pairs.iter().filter_map(|pair| pair.split_once('='));
    let ids = [given.get(key!("uid"), context)?, given.get(key!("gid"), context)?];
    let ids = ids.map(|id| id.as_i32().map(u32::try_from).transpose());
    let [Ok(user), Ok(group)] = ids else { return Ok(Err(errno(EINVAL))) };
    let command = Command {
        program: text(&given.get(key!("file"), context)?, context)?,
        arguments: texts(&given.get(key!("args"), context)?, context)?,
        environment: pairs.map(|(name, value)| (name.into(), value.into())).collect(),
        directory: directory(text(&given.get(key!("cwd"), context)?, context)?, context),
        is_detached: given.is_true(key!("detached"), context)?,
        user,
        group,
        stdio: Vec::new(),
    };
    Ok(stdio.into_iter().collect::<io::Result<_>>().map(|stdio| Command { stdio, ..command }))
}

fn text(value: &JsValue, context: &mut Context) -> JsResult<String> {
    Ok(bind::utf8(&value.to_string(context)?))
}

fn texts(list: &JsValue, context: &mut Context) -> JsResult<Vec<String>> {
    let mut texts = Vec::new();
    bind::for_each(list, context, |item, context| text(&item, context).map(|it| texts.push(it)))?;
    Ok(texts)
}

/// A runtime may have a working directory that is not its process's.
fn directory(given: String, context: &Context) -> Option<PathBuf> {
    let path = PathBuf::from(if given.is_empty() { "." } else { &given });
    let files = State::of(context).world.files.clone().ok();
    let path = files.and_then(|files| files.path_on_disk(&path)).unwrap_or(path);
    Some(path).filter(|path| path != ".")
}

fn descriptor(entry: &JsValue, context: &mut Context) -> JsResult<io::Result<Stdio>> {
    if let Some(name) = entry.as_string() {
        return Ok(Ok(if name == js_string!("pipe") { Stdio::Pipe } else { Stdio::Ignore }));
    }
    let copy = match entry.as_number() {
        Some(number) => copy_of(number as usize, context).unwrap_or_else(|| Err(errno(EBADF))),
        None => net::copy_descriptor(entry).ok_or_else(|| {
            let why = Refusal::VirtualClock("where the network is simulated");
            system::refused(why, "give a socket to a child process", context)
        })?,
    };
    Ok(copy.map(Stdio::Share))
}

/// What the script knows by this number, if that is a real file.
fn copy_of(number: usize, context: &mut Context) -> Option<io::Result<Descriptor>> {
    let state = State::of(context);
    let file = match number {
        0 => state.input().ok()?.file(),
        1 => state.world.output.file(Stream::Out),
        2 => state.world.output.file(Stream::Err),
        _ => fs::open_file(number, context),
    }?;
    file.descriptor().map(|descriptor| descriptor.try_clone_to_owned())
}

pub(super) fn has_descriptor(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let number = arguments.get_or_undefined(0).to_u32(context)?;
    Ok(copy_of(number as usize, context).is_some().into())
}
