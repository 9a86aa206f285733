//! The operations on a file's content.

use std::path::PathBuf;
use std::sync::Arc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsResult, JsValue};
use jsrun_host::bind::{MAX_SAFE_INTEGER, errors};
use jsrun_world::files::File;
use jsrun_world::posix::{O_CREAT, O_RDONLY, O_RDWR, O_WRONLY};

use super::arguments::Arguments;
use super::files::Files;
use super::forms::{Form, Role, Task, Transfer};
use super::work::{During, Failure, Outcome, Spelling, Step, delayed, work};
use crate::buffer::{self, ByteView, Encoding};

/// Node reads or writes a whole file of up to this size in one round trip, and more in pieces.
const PIECE: usize = 512 * 1024;
const MAX_READ: u64 = i32::MAX as u64;
const DEFAULT_MODE: u32 = 0o666;

/// The file of `readFile` or `writeFile`.
enum Target {
    Descriptor(usize),
    Path { path: PathBuf, flags: i32, mode: u32 },
}

impl Target {
    fn new(
        arguments: &mut Arguments,
        flags: &JsValue,
        default_flags: i32,
        mode: &JsValue,
    ) -> JsResult<Self> {
        if arguments.at(0).is_number() {
            return arguments.descriptor().map(Self::Descriptor);
        }
        Ok(Self::Path {
            path: arguments.path(0, "path")?,
            flags: arguments.flags(flags, default_flags)?,
            mode: arguments.mode(mode, Some(DEFAULT_MODE))?,
        })
    }

    fn open(self, files: &Files, syscall: &'static str) -> Result<Arc<dyn File>, Failure> {
        match self {
            Self::Descriptor(descriptor) => files.get(descriptor).during(syscall, &[]),
            Self::Path { path, flags, mode } => {
                files.open(&path, flags, mode).during("open", &[&path])
            }
        }
    }
}

pub(super) fn read_file(arguments: &mut Arguments) -> JsResult<Task> {
    let (options, spelling) = arguments.spelled_options(1, Spelling::Buffer)?;
    let flags = arguments.option(&options, "flag")?;
    let target = Target::new(arguments, &flags, O_RDONLY, &JsValue::undefined())?;
    let room = arguments.option(&options, "buffer")?;
    let is_usable = room.is_callable() || ByteView::of(&room, arguments.context).is_some();
    if !is_usable && !room.is_undefined() {
        let expected = format!("of type function or {}", ByteView::EXPECTED);
        return Err(arguments.wrong_type("options.buffer", &expected, &room));
    }
    let task = Task::new(move |files| {
        let file = target.open(files, "fstat")?;
        let bytes = match file.read_to_end(MAX_READ) {
            Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => {
                return Err(Failure::TooLarge(file.stat().map_or(0, |stat| stat.size)));
            }
            result => result.during("read", &[])?,
        };
        let trips = if bytes.len() > PIECE { bytes.len().div_ceil(PIECE) + 1 } else { 0 };
        Ok(delayed(trips, Outcome::Data(bytes, spelling).into()))
    });
    let transfer = is_usable.then_some(Transfer { given: room, role: Role::WholeFile });
    Ok(Task { signal: arguments.signal(&options)?, transfer, ..task? })
}

/// Puts a file's content where the `buffer` option of `readFile` says, and gives that part.
pub(super) fn fill(room: &JsValue, bytes: &[u8], context: &mut Context) -> JsResult<JsValue> {
    let size = bytes.len();
    let room = match room.as_callable() {
        Some(make) => make.call(&JsValue::undefined(), &[size.into()], context)?,
        None => room.clone(),
    };
    let view = ByteView::expect("options.buffer()", &room, context)?;
    if view.len() < size {
        let reason = format!("is smaller than the file size of {size} bytes");
        let name = "options.buffer.byteLength";
        return Err(errors::invalid_arg_value(name, &view.len().into(), &reason, context));
    }
    view.write(bytes, context)?;
    buffer::over(&view.part(0, size), context).map(JsValue::from)
}

/// `placement` is the flag that tells `writeFile` from `appendFile`.
pub(super) fn write_whole(arguments: &mut Arguments, placement: i32) -> JsResult<Task> {
    let (options, spelling) = arguments.spelled_options(2, Spelling::UTF8)?;
    let bytes = match (arguments.at(1).as_string(), spelling) {
        (Some(text), Spelling::Text(encoding)) => encoding.encode(&text),
        (Some(_), Spelling::Buffer) => {
            let message = "Unknown encoding: buffer".into();
            return Err(errors::type_error("ERR_UNKNOWN_ENCODING", message, arguments.context));
        }
        (None, _) => bytes_to_write(arguments, "data")?.to_vec(),
    };
    let (flags, mode) = (arguments.option(&options, "flag")?, arguments.option(&options, "mode")?);
    let target = Target::new(arguments, &flags, O_WRONLY | O_CREAT | placement, &mode)?;
    let flushes = arguments.switch(&options, "flush")?;
    let in_pieces = arguments.form == Form::Promise && bytes.len() > PIECE;
    let task = Task::new(move |files| {
        let writing = Writing { file: target.open(files, "write")?, bytes, flushes };
        Ok(if in_pieces { writing.pieces_from(0) } else { Step::Then(work(|_| writing.all())) })
    });
    Ok(Task { signal: arguments.signal(&options)?, ..task? })
}

struct Writing {
    file: Arc<dyn File>,
    bytes: Vec<u8>,
    flushes: bool,
}

impl Writing {
    fn all(self) -> Result<Step, Failure> {
        self.file.write(&self.bytes, None).during("write", &[])?;
        self.finish()
    }

    fn pieces_from(self, start: usize) -> Step {
        Step::Next(work(move |_| {
            let Some(piece) = self.bytes[start..].chunks(PIECE).next() else {
                return self.finish();
            };
            self.file.write(piece, None).during("write", &[])?;
            let end = start + piece.len();
            Ok(self.pieces_from(end))
        }))
    }

    fn finish(self) -> Result<Step, Failure> {
        if self.flushes {
            self.file.sync().during("fsync", &[])?;
        }
        Ok(().into())
    }
}

fn bytes_to_write(arguments: &mut Arguments, name: &str) -> JsResult<ByteView> {
    let given = arguments.at(1);
    let expected = || format!("of type string or {}", ByteView::EXPECTED);
    ByteView::of(given, arguments.context)
        .ok_or_else(|| arguments.wrong_type(name, &expected(), given))
}

pub(super) fn open(arguments: &mut Arguments) -> JsResult<Task> {
    let path = arguments.path(0, "path")?;
    let flags = arguments.flags(arguments.at(1), O_RDONLY)?;
    let mode = arguments.mode(arguments.at(2), Some(DEFAULT_MODE))?;
    Task::new(move |files| {
        let file = files.open(&path, flags, mode).during("open", &[&path])?;
        Ok(Outcome::Number(files.descriptors.register(file)))
    })
}

pub(super) fn close(arguments: &mut Arguments) -> JsResult<Task> {
    let descriptor = arguments.descriptor()?;
    Task::new(move |files| files.close(descriptor).during("close", &[]))
}

/// An operation that is one call on an open file.
pub(super) fn on_file<T: Into<Step>>(
    descriptor: usize,
    syscall: &'static str,
    call: impl FnOnce(&dyn File) -> std::io::Result<T> + Send + 'static,
) -> JsResult<Task> {
    Task::new(move |files| files.get(descriptor).and_then(|file| call(&*file)).during(syscall, &[]))
}

/// The offset, length and position, given in turn from `index` or there as an object.
fn placement(arguments: &mut Arguments, index: usize) -> JsResult<[JsValue; 3]> {
    if !arguments.at(index).is_object() {
        return Ok([0, 1, 2].map(|step| arguments.at(index + step).clone()));
    }
    let options = arguments.options(index)?;
    let mut option = |name| arguments.option(&options, name);
    Ok([option("offset")?, option("length")?, option("position")?])
}

/// The part of `view` that an offset and a length mean.
fn part(
    arguments: &mut Arguments,
    view: &ByteView,
    offset: &JsValue,
    length: &JsValue,
) -> JsResult<ByteView> {
    let start = arguments.integer("offset", offset, 0..=MAX_SAFE_INTEGER)?.unwrap_or(0) as usize;
    let room = view.len() as f64 - start as f64;
    let (name, range, value) = match length.as_number().unwrap_or(room.max(0.0)) {
        _ if room < 0.0 => ("offset", format!("<= {}", view.len()), offset),
        wanted if wanted > room => ("length", format!("<= {room}"), length),
        ..0.0 => ("length", ">= 0".into(), length),
        wanted => return Ok(view.part(start, start + wanted as usize)),
    };
    Err(errors::out_of_range(name, &range, value, arguments.context))
}

pub(super) fn read(arguments: &mut Arguments) -> JsResult<Task> {
    const DEFAULT_SIZE: usize = 16 * 1024;
    let descriptor = arguments.descriptor()?;
    let second = arguments.at(1);
    let is_options = arguments.form != Form::Sync
        && ByteView::of(second, arguments.context).is_none()
        && (second.is_object() || second.is_null_or_undefined())
        && arguments.values.len() <= 2;
    let mut given = second.clone();
    if is_options {
        let options = arguments.options(1)?;
        given = arguments.option(&options, "buffer")?;
        if given.is_undefined() {
            given = buffer::from_bytes(&[0; DEFAULT_SIZE], arguments.context)?;
        }
    }
    let view = ByteView::expect("buffer", &given, arguments.context)?;
    if arguments.form == Form::Sync && arguments.values.len() == 3 {
        arguments.options(2)?;
    }
    let [offset, length, position] = placement(arguments, if is_options { 1 } else { 2 })?;
    if view.len() == 0 && length.as_number().is_some_and(|length| length > 0.0) {
        return Err(arguments.invalid("buffer", &given, "is empty and cannot be written"));
    }
    let target = part(arguments, &view, &offset, &length)?;
    read_into(descriptor, given, vec![target], arguments.position(&position)?)
}

pub(super) fn readv(arguments: &mut Arguments) -> JsResult<Task> {
    let (descriptor, targets) = (arguments.descriptor()?, views(arguments)?);
    read_into(descriptor, arguments.at(1).clone(), targets, lenient_position(arguments.at(2)))
}

fn read_into(
    descriptor: usize,
    given: JsValue,
    targets: Vec<ByteView>,
    position: Option<u64>,
) -> JsResult<Task> {
    let length = targets.iter().map(ByteView::len).sum::<usize>().min(MAX_READ as usize);
    let task = on_file(descriptor, "read", move |file| {
        let mut bytes = vec![0; length];
        let count = file.read(&mut bytes, position)?;
        bytes.truncate(count);
        Ok(Outcome::Read(bytes))
    });
    Ok(Task { transfer: Some(Transfer { given, role: Role::Read(targets) }), ..task? })
}

pub(super) fn write(arguments: &mut Arguments) -> JsResult<Task> {
    let descriptor = arguments.descriptor()?;
    let (bytes, position) = if let Some(text) = arguments.at(1).as_string() {
        let named = Encoding::named(arguments.at(3));
        if matches!(named, Some(Encoding::Hex)) && text.len() % 2 == 1 {
            let reason = format!("is invalid for data of length {}", text.len());
            return Err(arguments.invalid("encoding", arguments.at(3), &reason));
        }
        (named.unwrap_or(Encoding::Utf8).encode(&text), arguments.at(2).clone())
    } else {
        let view = bytes_to_write(arguments, "buffer")?;
        let [offset, length, position] = placement(arguments, 2)?;
        (part(arguments, &view, &offset, &length)?.to_vec(), position)
    };
    write_from(descriptor, arguments.at(1).clone(), bytes, lenient_position(&position))
}

pub(super) fn writev(arguments: &mut Arguments) -> JsResult<Task> {
    let descriptor = arguments.descriptor()?;
    let mut bytes = Vec::new();
    views(arguments)?.iter().for_each(|view| view.read(|part| bytes.extend_from_slice(part)));
    write_from(descriptor, arguments.at(1).clone(), bytes, lenient_position(arguments.at(2)))
}

fn write_from(
    descriptor: usize,
    given: JsValue,
    bytes: Vec<u8>,
    position: Option<u64>,
) -> JsResult<Task> {
    let task = on_file(descriptor, "write", move |file| {
        // Once some bytes are out, their count is the result, or a retry would repeat them.
        let mut done = file.write_some(&bytes, position)?;
        while done < bytes.len()
            && let Ok(count @ 1..) =
                file.write_some(&bytes[done..], position.map(|at| at + done as u64))
        {
            done += count;
        }
        Ok(Outcome::Number(done))
    });
    Ok(Task { transfer: Some(Transfer { given, role: Role::Write }), ..task? })
}

/// Where Node does not check a position, whatever is not one means the cursor.
fn lenient_position(value: &JsValue) -> Option<u64> {
    let number = value.as_number().or_else(|| value.as_bigint().map(|big| big.to_f64()));
    number.filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64)
}

fn views(arguments: &mut Arguments) -> JsResult<Vec<ByteView>> {
    let given = arguments.at(1);
    let wrong =
        |arguments: &mut Arguments| arguments.wrong_type("buffers", "an ArrayBufferView[]", given);
    let list = given
        .as_object()
        .and_then(|list| JsArray::from_object(list).ok())
        .ok_or_else(|| wrong(arguments))?;
    let count = list.length(arguments.context)?;
    let view = |index| {
        let item = list.get(index, arguments.context)?;
        ByteView::of(&item, arguments.context).ok_or_else(|| wrong(arguments))
    };
    (0..count).map(view).collect()
}

fn length(arguments: &mut Arguments) -> JsResult<u64> {
    if arguments.at(1).is_undefined() {
        return Ok(0);
    }
    let any = -MAX_SAFE_INTEGER..=MAX_SAFE_INTEGER;
    let length = errors::expect_integer("len", arguments.at(1), any, arguments.context)?;
    Ok(length.max(0).cast_unsigned())
}

pub(super) fn ftruncate(arguments: &mut Arguments) -> JsResult<Task> {
    let (descriptor, length) = (arguments.descriptor()?, length(arguments)?);
    on_file(descriptor, "ftruncate", move |file| file.set_len(length))
}

pub(super) fn truncate(arguments: &mut Arguments) -> JsResult<Task> {
    let (path, length) = (arguments.path(0, "path")?, length(arguments)?);
    Task::new(move |files| {
        let file = files.open(&path, O_RDWR, 0).during("open", &[&path])?;
        Ok(Step::Next(work(move |_| {
            file.set_len(length).during("ftruncate", &[])?;
            Ok(delayed(1, ().into()))
        })))
    })
}
