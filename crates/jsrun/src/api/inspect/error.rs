//! An error as its stack, tidied, with the properties that the stack does not already tell.

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsResult, JsString, JsValue, js_string};

use super::identity::Identity;
use super::options::{Compact, Options};
use super::outline::Outline;
use super::printer::Printer;
use super::properties::Property;
use super::style::Style;
use super::text;
use crate::bind::reflect;
use crate::bind::utf8;
use crate::modules::working_directory;

const FRAME_START: &str = "\n    at";

/// A run of frames is summed up only if it is longer than this.
const SHORT_RUN: usize = 3;

/// A stack no longer than this keeps its repeated frames.
const SHORT_STACK: usize = 10;

impl Printer<'_> {
    pub(super) fn error(&mut self, error: &JsObject, outline: &mut Outline) -> JsResult<String> {
        let Some(stack) = self.attempt(|this| this.stack(error))? else {
            let tag = OrdinaryObject::to_string(&error.clone().into(), &[], self.context)?;
            return self.coerce(&tag);
        };
        self.choose_properties(error, &stack, &mut outline.properties)?;
        let name = self.read(error, js_string!("name"))?;
        let stack = self.with_class(stack, &name, &outline.identity)?;

        // The message may itself contain something like a frame.
        let message = self.read(error, js_string!("message"))?.as_string().map(|text| utf8(&text));
        let header =
            message.and_then(|message| Some(stack.find(&message)? + message.len())).unwrap_or(0);
        let printed = match stack[header..].find(FRAME_START) {
            None => format!("[{stack}]"),
            Some(start) => {
                let (header, frames) = stack.split_at(header + start);
                format!("{header}\n{}", self.frames(error, &frames[1..])?.join("\n"))
            }
        };
        Ok(text::indented(printed, self.indent))
    }

    /// A property, or `undefined` if its getter throws.
    fn read(&mut self, error: &JsObject, key: JsString) -> JsResult<JsValue> {
        Ok(self.attempt(|this| error.get(key, this.context))?.unwrap_or_default())
    }

    fn stack(&mut self, error: &JsObject) -> JsResult<String> {
        let stack = self.read(error, js_string!("stack"))?;
        if let Some(stack) = stack.as_string().filter(|stack| !stack.is_empty()) {
            return Ok(utf8(&stack));
        }
        let mut field = |key, usual: &str| match error.get(key, self.context)? {
            value if value.is_undefined() => Ok(usual.to_owned()),
            value => self.coerce(&value),
        };
        let words = [field(js_string!("name"), "Error")?, field(js_string!("message"), "")?];
        let header =
            words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(": ");
        if !stack.to_boolean() {
            return Ok(header);
        }
        let options = Options { compact: Compact::Never, ..self.options.clone() };
        let mut printer = Printer::new(&options, self.context);
        printer.path.extend(self.path.iter().chain([error]).cloned());
        Ok(format!("{header}\n    {}", printer.nested(&stack, self.indent + 4)?))
    }

    fn choose_properties(
        &mut self,
        error: &JsObject,
        stack: &str,
        shown: &mut Vec<Property>,
    ) -> JsResult<()> {
        let position = |shown: &[Property], key: &JsString| {
            shown.iter().position(
                |property| matches!(&property.key, PropertyKey::String(name) if name == key),
            )
        };
        for key in [js_string!("name"), js_string!("message"), js_string!("stack")] {
            if let Some(at) = position(shown, &key).filter(|_| !self.options.show_hidden)
                && let Some(value) = self.attempt(|this| error.get(key, this.context))?
                && value.as_string().is_none_or(|value| stack.contains(&utf8(&value)))
            {
                shown.remove(at);
            }
        }
        let aggregate =
            self.read(error, js_string!("errors"))?.as_object().is_some_and(|list| list.is_array());
        for key in
            [js_string!("cause")].into_iter().chain(aggregate.then_some(js_string!("errors")))
        {
            if position(shown, &key).is_none()
                && let descriptor @ Some(_) =
                    reflect::own_property(error, &key.clone().into(), self.context)?
            {
                shown.push(Property { key: key.into(), descriptor, inherited: false });
            }
        }
        Ok(())
    }

    /// Puts the class into a header that has only the name inherited from a built-in error.
    fn with_class(
        &mut self,
        stack: String,
        name: &JsValue,
        identity: &Identity,
    ) -> JsResult<String> {
        if identity.class.is_none() {
            let first = stack.split([':', '\n']).next().unwrap_or_default();
            let is_name = first.ends_with("Error")
                || (first.len() < stack.len() && first.starts_with(char::is_uppercase));
            return Ok(match is_name {
                true => stack.replacen(first, &identity.label(first, None), 1),
                false => format!("{}: {stack}", identity.label("Error", None)),
            });
        }
        let class = identity.label("Error", None);
        let written = if name.is_null_or_undefined() { "Error".into() } else { self.coerce(name)? };
        if !name.is_string() && !name.is_null_or_undefined() {
            return Ok(stack.replacen(&written, &format!("{written} [{class}]"), 1));
        }
        Ok(match stack.strip_prefix(&written) {
            Some(rest)
                if written.ends_with("Error")
                    && (rest.is_empty() || rest.starts_with([':', '\n'])) =>
            {
                if class.contains(&written) {
                    class + rest
                } else {
                    format!("{class} [{written}]{rest}")
                }
            }
            _ => stack,
        })
    }

    fn frames(&mut self, error: &JsObject, frames: &str) -> JsResult<Vec<String>> {
        let mut frames: Vec<String> = frames.split('\n').map(String::from).collect();
        let cause = self.read(error, js_string!("cause"))?.as_object();
        if let Some(cause) = cause.filter(|cause| reflect::is_error(cause, self.context))
            && let Some(stack) = self.read(&cause, js_string!("stack"))?.as_string()
            && let Some((start, length)) = shared_run(&frames, &utf8(&stack))
        {
            let note = format!("    ... {} lines matching cause stack trace ...", length - 2);
            frames.splice(start + 1..start + length - 1, [self.paint(note, Style::Undefined)?]);
        }
        if frames.len() > SHORT_STACK {
            frames = self.without_repeats(&frames)?;
        }
        match self.options.colors {
            true => frames.iter().map(|frame| self.coloured_frame(frame)).collect(),
            false => Ok(frames),
        }
    }

    fn without_repeats(&mut self, mut frames: &[String]) -> JsResult<Vec<String>> {
        let mut kept = Vec::new();
        while !frames.is_empty() {
            let (period, repeats) = leading_repeat(frames).unwrap_or((1, 0));
            kept.extend_from_slice(&frames[..period]);
            frames = &frames[period * (repeats + 1)..];
            let above = match repeats {
                0 => continue,
                1 => "lines ".into(),
                _ => format!("{period} lines {repeats} times"),
            };
            let note = format!(
                "    ... collapsed {} duplicate lines matching above {above}...",
                period * repeats
            );
            kept.push(self.paint(note, Style::Undefined)?);
        }
        Ok(kept)
    }

    /// Dims the runtime's own frames and the working directory, and underlines package names.
    fn coloured_frame(&mut self, frame: &str) -> JsResult<String> {
        if frame.contains("(node:") || frame.starts_with("    at node:") {
            return self.paint(frame, Style::Undefined);
        }
        let mut pieces = frame.split("node_modules/");
        let mut frame = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let segments = if piece.starts_with('@') { 2 } else { 1 };
            let end = piece.match_indices('/').nth(segments - 1).map_or(piece.len(), |(at, _)| at);
            frame += &format!(
                "node_modules/{}{}",
                self.paint(&piece[..end], Style::Module)?,
                &piece[end..]
            );
        }

        let directory = working_directory(self.context);
        let Some((before, after)) = frame.split_once(&format!("{}/", directory.display())) else {
            return Ok(frame);
        };
        let before = before.strip_suffix("file://").unwrap_or(before);
        let (before, after, close) = match (before.strip_suffix('('), after.strip_suffix(')')) {
            (Some(before), Some(after)) => (before, after, ")"),
            _ => (before, after, ""),
        };
        let dimmed = self.paint(
            &frame[before.len()..frame.len() - after.len() - close.len()],
            Style::Undefined,
        )?;
        let close =
            if close.is_empty() { String::new() } else { self.paint(close, Style::Undefined)? };
        Ok(format!("{before}{dimmed}{after}{close}"))
    }
}

/// The start and length of the first long run of `frames` that is also in the stack of a cause.
fn shared_run(frames: &[String], cause: &str) -> Option<(usize, usize)> {
    let theirs: Vec<&str> = cause[cause.find(FRAME_START)? + 1..].split('\n').collect();
    (0..frames.len()).find_map(|start| {
        let same = theirs.iter().skip_while(|&&frame| frame != frames[start]).zip(&frames[start..]);
        let length = same.take_while(|(theirs, ours)| *theirs == ours).count();
        (length > SHORT_RUN).then_some((start, length))
    })
}

/// The length of a group of frames that comes again at once, and how many more times it comes.
fn leading_repeat(frames: &[String]) -> Option<(usize, usize)> {
    (1..=frames.len() / 2).filter(|&period| frames[period] == frames[0]).find_map(|period| {
        let repeats =
            frames[period..].chunks(period).take_while(|group| **group == frames[..period]).count();
        (period * repeats >= SHORT_RUN).then_some((period, repeats))
    })
}
