//! Reads and checks the arguments of file operations.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use boa_engine::builtins::date::Date;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::file_url::{as_url, path_of};
use jsrun_host::bind::{MAX_SAFE_INTEGER, Options, errors, system, utf8};
use jsrun_world::files::{Change, Timestamp};
use jsrun_world::posix::{
    self, O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY,
};

use super::forms::Form;
use super::work::{Precision, Spelling};
use crate::buffer::{ByteView, Encoding};
use crate::event_target::Signal;

/// A call's arguments, less any callback.
pub(super) struct Arguments<'a> {
    pub values: &'a [JsValue],
    pub form: Form,
    pub context: &'a mut Context,
    /// The paths read so far, when a schedule needs to know them.
    pub paths: Vec<PathBuf>,
    /// Whether the operation makes several changes in one go.
    pub has_steps: bool,
}

impl<'a> Arguments<'a> {
    pub fn new(values: &'a [JsValue], form: Form, context: &'a mut Context) -> Self {
        Self { values, form, context, paths: Vec::new(), has_steps: false }
    }

    pub fn at(&self, index: usize) -> &'a JsValue {
        self.values.get_or_undefined(index)
    }

    pub fn wrong_type(&mut self, name: &str, expected: &str, value: &JsValue) -> JsError {
        errors::invalid_arg_type(name, expected, value, self.context)
    }

    pub fn invalid(&mut self, name: &str, value: &JsValue, reason: &str) -> JsError {
        errors::invalid_arg_value(name, value, reason, self.context)
    }

    pub fn path(&mut self, index: usize, name: &str) -> JsResult<PathBuf> {
        let given = self.at(index);
        let path: PathBuf = if let Some(text) = given.as_string() {
            utf8(&text).into()
        } else if let Some(bytes) = ByteView::of_uint8(given, self.context) {
            posix::path_from_bytes(bytes.to_vec())
        } else if let Some(url) = as_url(given, self.context)? {
            path_of(&url, self.context)?
        } else {
            let expected = "of type string or an instance of Buffer or URL";
            return Err(self.wrong_type(name, expected, given));
        };
        if path.as_os_str().as_encoded_bytes().contains(&0) {
            let reason = "must be a string, Uint8Array, or URL without null bytes";
            return Err(self.invalid(name, given, reason));
        }
        if path.starts_with("/dev/stdin") || path.starts_with("/dev/fd/0") {
            self.standard_input()?;
        }
        self.paths.push(path.clone());
        Ok(path)
    }

    /// The first argument, as a file descriptor.
    pub fn descriptor(&mut self) -> JsResult<usize> {
        let descriptor =
            errors::expect_integer("fd", self.at(0), 0..=i32::MAX.into(), self.context)?;
        if descriptor == 0 {
            self.standard_input()?;
        }
        Ok(descriptor as usize)
    }

    fn standard_input(&mut self) -> JsResult<()> {
        system::granted(|world| &world.input, "read standard input", self.context).map(drop)
    }

    /// An integer, or `None` for null and undefined.
    pub fn integer(
        &mut self,
        name: &str,
        value: &JsValue,
        range: RangeInclusive<i64>,
    ) -> JsResult<Option<i64>> {
        let given = Some(value).filter(|value| !value.is_null_or_undefined());
        given.map(|value| errors::expect_integer(name, value, range, self.context)).transpose()
    }

    /// Permission bits, as a number or in octal.
    pub fn mode(&mut self, value: &JsValue, default: Option<u32>) -> JsResult<u32> {
        if let Some(digits) = value.as_string() {
            let reason = "must be a 32-bit unsigned integer or an octal string";
            return u32::from_str_radix(&utf8(&digits), 8)
                .map_err(|_| self.invalid("mode", value, reason));
        }
        match default {
            Some(default) if value.is_null_or_undefined() => Ok(default),
            _ => {
                Ok(errors::expect_integer("mode", value, 0..=u32::MAX.into(), self.context)? as u32)
            }
        }
    }

    /// The flags of `open`, as a number or as in `'wx'`.
    pub fn flags(&mut self, value: &JsValue, default: i32) -> JsResult<i32> {
        if value.is_number() || value.is_null_or_undefined() {
            let flags = self.integer("flags", value, i32::MIN.into()..=i32::MAX.into())?;
            return Ok(flags.map_or(default, |flags| flags as i32));
        }
        let text = utf8(&value.as_string().unwrap_or_default());
        let (letters, access) = match text.strip_suffix('+') {
            Some(letters) => (letters, O_RDWR),
            None => (&text[..], if text.contains('r') { O_RDONLY } else { O_WRONLY }),
        };
        let flags = match letters {
            "r" => 0,
            "rs" | "sr" => O_SYNC,
            "w" => O_CREAT | O_TRUNC,
            "wx" | "xw" => O_CREAT | O_TRUNC | O_EXCL,
            "a" => O_CREAT | O_APPEND,
            "ax" | "xa" => O_CREAT | O_APPEND | O_EXCL,
            "as" | "sa" => O_CREAT | O_APPEND | O_SYNC,
            _ => return Err(self.invalid("flags", value, "is invalid")),
        };
        Ok(access | flags)
    }

    /// The small number that tunes `access` or `copyFile`.
    pub fn selector(&mut self, index: usize) -> JsResult<i32> {
        match self.at(index).as_number() {
            None if self.at(index).is_null_or_undefined() => Ok(0),
            Some(mode @ 0.0..=7.0) => Ok(mode as i32),
            Some(_) => {
                let message = "mode is out of range: >= 0 && <= 7".into();
                Err(errors::range_error("ERR_OUT_OF_RANGE", message, self.context))
            }
            None => {
                let message = "mode must be int32 or null/undefined".into();
                Err(errors::type_error("ERR_INVALID_ARG_TYPE", message, self.context))
            }
        }
    }

    /// Where to read or write, or `None` for the file's cursor.
    pub fn position(&mut self, value: &JsValue) -> JsResult<Option<u64>> {
        let value = match value.as_bigint() {
            Some(big) => big.to_f64().into(),
            None if value.is_number() || value.is_null_or_undefined() => value.clone(),
            None => return Err(self.wrong_type("position", "of type bigint or integer", value)),
        };
        let position = self.integer("position", &value, -1..=MAX_SAFE_INTEGER)?;
        Ok(position.and_then(|position| position.try_into().ok()))
    }

    pub fn permissions(&mut self) -> JsResult<Change> {
        self.mode(self.at(1), None).map(Change::Mode)
    }

    pub fn owner(&mut self) -> JsResult<Change> {
        let mut id = |name, index| -> JsResult<_> {
            let id =
                errors::expect_integer(name, self.at(index), -1..=u32::MAX.into(), self.context)?;
            Ok(u32::try_from(id).ok())
        };
        Ok(Change::Owner(id("uid", 1)?, id("gid", 2)?))
    }

    pub fn times(&mut self) -> JsResult<Change> {
        Ok(Change::Times(self.time(1)?, self.time(2)?))
    }

    fn time(&mut self, index: usize) -> JsResult<Timestamp> {
        let given = self.at(index);
        let milliseconds = match given.as_object() {
            Some(date) if date.is::<Date>() => given.to_number(self.context)?,
            _ if given.as_number().is_some_and(|seconds| seconds < 0.0) => {
                State::of(self.context).event_loop.date() as f64
            }
            _ if given.is_number() || given.is_string() => given.to_number(self.context)? * 1e3,
            _ => f64::NAN,
        };
        if !milliseconds.is_finite() {
            let expected = "an instance of Date or an Time in seconds";
            return Err(self.wrong_type("time", expected, given));
        }
        Ok(Timestamp(i128::from((milliseconds * 1e3).round() as i64) * 1000))
    }

    /// Options that must be an object, if they are given.
    pub fn options(&mut self, index: usize) -> JsResult<Options> {
        match self.at(index) {
            null if null.is_null() => Ok(Options::new(null)),
            given => Options::expect(given, self.context),
        }
    }

    /// Options for which the name of an encoding may stand, and the spelling that they ask for.
    pub fn spelled_options(
        &mut self,
        index: usize,
        default: Spelling,
    ) -> JsResult<(Options, Spelling)> {
        let given = self.at(index);
        let options = Options::new(given);
        let name = match given {
            _ if given.is_object() => self.option(&options, "encoding")?,
            _ if given.is_string() || given.is_null_or_undefined() => given.clone(),
            _ => return Err(self.wrong_type("options", "one of type string or object", given)),
        };
        let text = name.as_string().unwrap_or_default();
        let spelling = match Encoding::from_name(&text) {
            Some(encoding) => Spelling::Text(encoding),
            None if text == "buffer" => Spelling::Buffer,
            None if !name.to_boolean() => default,
            None => return Err(self.invalid("encoding", &name, "is invalid encoding")),
        };
        Ok((options, spelling))
    }

    /// How an operation that gives paths is to spell them.
    pub fn path_spelling(&mut self) -> JsResult<Spelling> {
        Ok(self.spelled_options(1, Spelling::UTF8)?.1)
    }

    pub fn option(&mut self, options: &Options, name: &str) -> JsResult<JsValue> {
        options.get(PropertyKey::from(js_string!(name)), self.context)
    }

    /// An option that must be a boolean, if it is given.
    pub fn switch(&mut self, options: &Options, name: &str) -> JsResult<bool> {
        let value = self.option(options, name)?;
        Ok(!value.is_null_or_undefined()
            && errors::expect_boolean(&format!("options.{name}"), &value, self.context)?)
    }

    /// The same, where `null` does not stand for a missing option.
    pub fn strict_switch(&mut self, options: &Options, name: &str) -> JsResult<bool> {
        let value = self.option(options, name)?;
        Ok(!value.is_undefined()
            && errors::expect_boolean(&format!("options.{name}"), &value, self.context)?)
    }

    pub fn precision(&mut self, options: &Options) -> JsResult<Precision> {
        let is_big = self.option(options, "bigint")?.to_boolean();
        Ok(if is_big { Precision::BigInt } else { Precision::Number })
    }

    pub fn signal(&mut self, options: &Options) -> JsResult<Option<Signal>> {
        Signal::of_options(options, self.context)
    }
}
