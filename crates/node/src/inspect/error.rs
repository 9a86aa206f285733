//! An error as its stack, tidied, with the properties that the stack does not already tell.

use std::ops::Range;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{reflect, utf8};
use jsrun_host::modules::working_directory;

use super::identity::Identity;
use super::options::{Compact, Options};
use super::outline::Outline;
use super::printer::Printer;
use super::properties::Property;
use super::style::Style;
use super::text;

const FRAME_START: &str = "\n    at";
/// Fewer frames than this are never summed up in a note.
const LEAST_RUN: usize = 3;
/// A stack no longer than this keeps its repeated frames.
const SHORT_STACK: usize = 10;

/// A property of an error, or `None` if its getter throws.
type Field = Option<JsValue>;

/// Parts of a line to paint, which do not overlap.
type Marks = Vec<(Range<usize>, Style)>;

impl Printer<'_> {
    pub(super) fn error(&mut self, error: &JsObject, outline: &mut Outline) -> JsResult<String> {
        let [stack, name, message, errors] =
            ["stack", "name", "message", "errors"].map(|key| self.field_of(error, key));
        let (stack, name, message) = (stack?, name?, message?);
        let text = self.attempt(|this| this.stack_text(error, &stack, [&name, &message]))?;
        let Some(text) = text.flatten() else {
            let tag = OrdinaryObject::to_string(&error.clone().into(), &[], self.context)?;
            return self.coerce(&tag);
        };

        let key = |name: &str| PropertyKey::from(js_string!(name));
        let tells = |value: &JsValue| value.as_string().is_none_or(|it| text.contains(&utf8(&it)));
        let told = [("stack", &stack), ("name", &name), ("message", &message)].into_iter();
        let told: Vec<_> = told.filter(|(_, value)| value.as_ref().is_some_and(tells)).collect();
        let shown = &mut outline.properties;
        shown
            .retain(|it| self.options.show_hidden || told.iter().all(|told| it.key != key(told.0)));
        let is_aggregate = errors?.and_then(|it| it.as_object()).is_some_and(|it| it.is_array());
        for key in [Some("cause"), is_aggregate.then_some("errors")].into_iter().flatten().map(key)
        {
            let descriptor = reflect::own_property(error, &key, self.context)?;
            if descriptor.is_some() && shown.iter().all(|it| it.key != key) {
                shown.push(Property { key, descriptor, inherited: false });
            }
        }

        let name = name.filter(|name| !name.is_null_or_undefined());
        let written = name.as_ref().map_or(Ok("Error".into()), |name| self.coerce(name))?;
        let is_odd = name.is_some_and(|name| !name.is_string());
        let (old, new) = renaming(&text, &written, is_odd, &outline.identity);
        let text = text.replacen(old, &new, 1);

        // The message may itself contain something like a frame.
        let message = message.and_then(|it| it.as_string()).map(|it| utf8(&it)).unwrap_or_default();
        let past = text.find(&message).map_or(0, |start| start + message.len());
        let printed = match text[past..].find(FRAME_START).map(|at| text.split_at(past + at)) {
            Some((heading, frames)) => heading.to_owned() + &self.frames(error, &frames[1..])?,
            None => format!("[{text}]"),
        };
        Ok(text::indented(printed, self.indent))
    }

    fn field_of(&mut self, error: &JsObject, key: &str) -> JsResult<Field> {
        self.attempt(|this| error.get(js_string!(key), this.context))
    }

    /// The stack, or a heading in its place, with whatever else is in `stack` below it.
    fn stack_text(
        &mut self,
        error: &JsObject,
        stack: &Field,
        words: [&Field; 2],
    ) -> JsResult<Option<String>> {
        let stack = stack.as_ref().filter(|stack| stack.to_boolean());
        if let Some(text) = stack.and_then(JsValue::as_string) {
            return Ok(Some(utf8(&text)));
        }
        let mut heading = Vec::new();
        for (word, usual) in words.into_iter().zip(["Error", ""]) {
            let Some(word) = word else { return Ok(None) };
            heading.push(if word.is_undefined() { usual.into() } else { self.coerce(word)? });
        }
        heading.retain(|word| !word.is_empty());
        let Some(stack) = stack else { return Ok(Some(heading.join(": "))) };
        let options = Options { compact: Compact::Never, ..self.options.clone() };
        let mut printer = Printer::new(&options, self.context);
        printer.path.extend(self.path.iter().chain([error]).cloned());
        Ok(Some(format!("{}\n    {}", heading.join(": "), printer.nested(stack, self.indent + 4)?)))
    }

    /// The frames, each after a line break, with a note in place of those that say nothing new.
    fn frames(&mut self, error: &JsObject, frames: &str) -> JsResult<String> {
        let cause = self.field_of(error, "cause")?.and_then(|cause| cause.as_object());
        let cause = cause.filter(|cause| reflect::is_error(cause, self.context));
        let theirs = cause.map(|cause| self.field_of(&cause, "stack")).transpose()?.flatten();
        let theirs = theirs.and_then(|it| it.as_string()).map(|it| utf8(&it)).unwrap_or_default();

        let mut lines: Vec<&str> = frames.split('\n').collect();
        let shared = shared_middle(&lines, &theirs).unwrap_or_default();
        let note = format!("    ... {} lines matching cause stack trace ...", shared.len());
        let note = (!shared.is_empty()).then(|| self.paint(note, Style::Undefined)).transpose()?;
        lines.splice(shared, note.as_deref());

        let folder = self.options.colors.then(|| working_directory(self.context));
        let folder = folder.map(|folder| format!("{}/", folder.display()));
        let (mut out, mut rest) = (String::new(), &lines[..]);
        while !rest.is_empty() {
            let echo = if lines.len() > SHORT_STACK { echo(rest) } else { None };
            let (period, times) = echo.unwrap_or((1, 0));
            for line in &rest[..period] {
                let marks = folder.as_ref().map(|it| marks(line, it)).unwrap_or_default();
                self.push_line(&mut out, line, marks)?;
            }
            if times > 0 {
                let many = format!("{period} lines {times} times");
                let (count, above) = (period * times, if times > 1 { &many } else { "lines " });
                let note =
                    format!("    ... collapsed {count} duplicate lines matching above {above}...");
                self.push_line(&mut out, &note, vec![(0..note.len(), Style::Undefined)])?;
            }
            rest = &rest[period * (times + 1)..];
        }
        Ok(out)
    }

    fn push_line(&mut self, out: &mut String, line: &str, mut marks: Marks) -> JsResult<()> {
        marks.sort_by_key(|(part, _)| part.start);
        out.push('\n');
        let mut done = 0;
        for (part, style) in marks {
            out.extend([&line[done..part.start], &self.paint(&line[part.clone()], style)?]);
            done = part.end;
        }
        out.push_str(&line[done..]);
        Ok(())
    }
}

/// What to replace in a stack, and by what, so that it names the error's class. `written` is the
/// error's name, which `is_odd` if it is no string.
fn renaming<'a>(
    stack: &'a str,
    written: &'a str,
    is_odd: bool,
    identity: &Identity,
) -> (&'a str, String) {
    let class = identity.label("Error", None);
    let first = stack.split([':', '\n']).next().unwrap_or_default();
    let after = stack.strip_prefix(written).filter(|_| written.ends_with("Error"));
    let leads = after.is_some_and(|rest| matches!(rest.bytes().next(), None | Some(b':' | b'\n')));
    match identity.class {
        None if first.ends_with("Error")
            || first != stack && first.starts_with(char::is_uppercase) =>
        {
            (first, identity.label(first, None))
        }
        None => ("", class + ": "),
        _ if is_odd => (written, format!("{written} [{class}]")),
        _ if !leads => ("", String::new()),
        _ if class.contains(written) => (written, class),
        _ => (written, format!("{class} [{written}]")),
    }
}

/// All but the ends of the first long run of `frames` that is also in the stack of a cause.
fn shared_middle(frames: &[&str], cause: &str) -> Option<Range<usize>> {
    let theirs = cause[cause.find(FRAME_START)? + 1..].split('\n');
    (0..frames.len()).find_map(|start| {
        let pairs = theirs.clone().skip_while(|it| *it != frames[start]).zip(&frames[start..]);
        let length = pairs.take_while(|(theirs, ours)| theirs == *ours).count();
        (length > LEAST_RUN).then(|| start + 1..start + length - 1)
    })
}

/// The length of a first group of frames that comes again at once, and how many more times.
fn echo(frames: &[&str]) -> Option<(usize, usize)> {
    (1..=frames.len() / 2).find_map(|period| {
        let times =
            frames.iter().zip(&frames[period..]).take_while(|(a, b)| a == b).count() / period;
        (period * times >= LEAST_RUN).then_some((period, times))
    })
}

/// Dims the runtime's own frames and the working `folder`, and underlines package names.
fn marks(frame: &str, folder: &str) -> Marks {
    const SHELF: &str = "node_modules/";
    if frame.contains("(node:") || frame.starts_with("    at node:") {
        return vec![(0..frame.len(), Style::Undefined)];
    }
    let package = |(at, _)| {
        let start = at + SHELF.len();
        let rest = frame[start..].split(SHELF).next().unwrap_or_default();
        let slash = rest.match_indices('/').nth(rest.starts_with('@').into());
        (start..start + slash.map_or(rest.len(), |(at, _)| at), Style::Module)
    };
    let mut marks: Marks = frame.match_indices(SHELF).map(package).collect();
    let is_free = |part: Range<usize>| {
        marks.iter().all(|(other, _)| other.end <= part.start || part.end <= other.start)
    };
    if let Some(at) = frame.find(folder).filter(|&at| is_free(at..at + folder.len())) {
        let before = frame[..at].strip_suffix("file://").unwrap_or(&frame[..at]);
        let close = frame.len() - 1..frame.len();
        let is_bracketed = before.ends_with('(') && frame.ends_with(')') && is_free(close.clone());
        marks.push((before.len() - usize::from(is_bracketed)..at + folder.len(), Style::Undefined));
        marks.extend(is_bracketed.then_some((close, Style::Undefined)));
    }
    marks
}
