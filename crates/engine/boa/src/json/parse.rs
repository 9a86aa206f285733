//! Turns JSON text into values in one pass, without recursion.

use std::ops::Range;

use super::error::{self, Fault};
use super::revive::{Container, Sources};
use crate::builtins::{Array, OrdinaryObject};
use crate::object::shape::shared_shape::template::ObjectTemplate;
use crate::property::{Attribute, PropertyDescriptor, PropertyKey};
use crate::string::{JsStr, JsStrVariant};
use crate::text::TextBuilder;
use crate::{Context, JsObject, JsResult, JsString, JsValue};

/// Parses `text`, noting in `sources` where each value came from.
pub(super) fn parse(
    text: &JsString,
    sources: Option<&mut Sources>,
    context: &Context,
) -> JsResult<JsValue> {
    let text = text.as_str();
    match text.variant() {
        JsStrVariant::Latin1(units) => Parser::new(text, units, context).document(sources),
        JsStrVariant::Utf16(units) => Parser::new(text, units, context).document(sources),
    }
}

pub(super) fn is_whitespace(unit: u16) -> bool {
    matches!(unit, 0x20 | 0x0a | 0x0d | 0x09)
}

/// A sequence of keys that some object in this text starts with. Records of the same kind find
/// their keys here, and so need neither a string nor a hash for each.
struct Layout {
    template: ObjectTemplate,
    last_key: PropertyKey,
    /// The layouts that have one key more.
    longer: Vec<(JsString, usize)>,
}

/// Beyond these, an object is more likely a dictionary than a record.
const MOST_KEYS: usize = 128;
const MOST_BRANCHES: usize = 32;

/// An array or object whose end is still to come.
struct Open {
    id: Container,
    /// Where its members start in `Parser::members`.
    start: usize,
    kind: Kind,
}

enum Kind {
    Array,
    Record {
        layout: usize,
    },
    /// Takes its members as they come. The key is that of the next one.
    Dictionary(JsObject, PropertyKey),
}

struct Parser<'a, Unit> {
    text: JsStr<'a>,
    units: &'a [Unit],
    position: usize,
    /// The members so far of every open array and record.
    members: Vec<JsValue>,
    layouts: Vec<Layout>,
    context: &'a Context,
}

impl<'a, Unit: Copy + Into<u16>> Parser<'a, Unit> {
    fn new(text: JsStr<'a>, units: &'a [Unit], context: &'a Context) -> Self {
        let template = context.intrinsics().templates().ordinary_object().clone();
        let empty = Layout { template, last_key: 0.into(), longer: Vec::new() };
        Self { text, units, position: 0, members: Vec::new(), layouts: vec![empty], context }
    }

    fn document(&mut self, mut sources: Option<&mut Sources>) -> JsResult<JsValue> {
        let mut stack = Vec::new();
        let mut last_id = Container::ROOT;
        loop {
            let first = self.next_token();
            let start = self.position;
            let (mut value, mut id) = if let Some(bracket @ (b'[' | b'{')) = first {
                self.position += 1;
                last_id = last_id.next();
                let kind = if bracket == b'[' { Kind::Array } else { Kind::Record { layout: 0 } };
                let mut open = Open { id: last_id, start: self.members.len(), kind };
                if !self.take_closing_bracket(&open) {
                    self.key(&mut open, "Expected property name or '}' in")?;
                    stack.push(open);
                    continue;
                }
                (self.close(open), Some(last_id))
            } else {
                (self.primitive()?, None)
            };
            // Hand the value to its container, and that to its own if it ends here.
            loop {
                if let Some(sources) = &mut sources {
                    let place = stack.last().map(|open| (open.id, self.next_key(open)));
                    sources.note(place, &value, id, start..self.position);
                }
                let Some(open) = stack.last_mut() else { return self.end(value) };
                self.add(open, value);
                if self.take_comma(open)? {
                    self.key(open, "Expected double-quoted property name in")?;
                    break;
                }
                id = Some(open.id);
                value = self.close(stack.pop().expect("a container has just ended"));
            }
        }
    }

    fn end(&mut self, value: JsValue) -> JsResult<JsValue> {
        match self.next_token() {
            None => Ok(value),
            Some(_) => self.fail("Unexpected non-whitespace character after"),
        }
    }

    /// Reads the comma after a member, or else the end of the container.
    fn take_comma(&mut self, open: &Open) -> JsResult<bool> {
        self.next_token();
        if self.take(b',') {
            Ok(true)
        } else if self.take_closing_bracket(open) {
            Ok(false)
        } else if let Kind::Array = open.kind {
            self.fail("Expected ',' or ']' after array element in")
        } else {
            self.fail("Expected ',' or '}' after property value in")
        }
    }

    fn take_closing_bracket(&mut self, open: &Open) -> bool {
        self.next_token();
        self.take(if let Kind::Array = open.kind { b']' } else { b'}' })
    }

    fn add(&mut self, open: &Open, value: JsValue) {
        if let Kind::Dictionary(object, key) = &open.kind {
            let plain = PropertyDescriptor::builder().writable(true).enumerable(true);
            object.insert(key.clone(), plain.configurable(true).value(value));
        } else {
            self.members.push(value);
        }
    }

    fn next_key(&self, open: &Open) -> PropertyKey {
        match &open.kind {
            Kind::Array => (self.members.len() - open.start).into(),
            Kind::Record { layout } => self.layouts[*layout].last_key.clone(),
            Kind::Dictionary(_, key) => key.clone(),
        }
    }

    fn close(&mut self, open: Open) -> JsValue {
        match open.kind {
            Kind::Array => {
                Array::create_array_from_list(self.members.drain(open.start..), self.context)
            }
            Kind::Record { layout } => self.record(layout, open.start),
            Kind::Dictionary(object, _) => object,
        }
        .into()
    }

    fn record(&mut self, layout: usize, start: usize) -> JsObject {
        self.layouts[layout]
            .template
            .create(OrdinaryObject, self.members.drain(start..).collect::<Vec<_>>())
    }

    /// Reads a key and its colon, if `open` is an object.
    fn key(&mut self, open: &mut Open, missing: &'static str) -> JsResult<()> {
        if let Kind::Array = open.kind {
            return Ok(());
        }
        if self.next_token() != Some(b'"') {
            return self.fail(missing);
        }
        let mut escaped = TextBuilder::default();
        let name = self.string(&mut escaped)?;
        match &mut open.kind {
            Kind::Record { layout } => match self.longer_layout(*layout, name, open.start) {
                Some(longer) => *layout = longer,
                None => {
                    let object = self.record(*layout, open.start);
                    let shape = object.borrow().shape().to_new_unique();
                    object.borrow_mut().properties_mut().shape = shape;
                    open.kind = Kind::Dictionary(object, name.into());
                }
            },
            Kind::Dictionary(_, key) => *key = name.into(),
            Kind::Array => {}
        }
        self.next_token();
        if self.take(b':') { Ok(()) } else { self.fail("Expected ':' after property name in") }
    }

    fn longer_layout(&mut self, layout: usize, name: JsStr<'_>, start: usize) -> Option<usize> {
        let next = self.layouts.len();
        let Layout { template, longer, .. } = &mut self.layouts[layout];
        if let Some(&(_, known)) = longer.iter().find(|(key, _)| key.as_str() == name) {
            return Some(known);
        }
        let key = PropertyKey::from(name);
        let PropertyKey::String(name) = &key else { return None };
        if longer.len() == MOST_BRANCHES
            || self.members.len() - start == MOST_KEYS
            || template.shape().lookup(&key).is_some()
        {
            return None;
        }
        longer.push((name.clone(), next));
        let mut template = template.clone();
        template.property(key.clone(), Attribute::all());
        self.layouts.push(Layout { template, last_key: key, longer: Vec::new() });
        Some(next)
    }

    fn primitive(&mut self) -> JsResult<JsValue> {
        match self.peek() {
            Some(b'"') => Ok(JsString::from(self.string(&mut TextBuilder::default())?).into()),
            Some(b'-' | b'0'..=b'9') => self.number(),
            Some(b't') => self.word(b"true", true.into()),
            Some(b'f') => self.word(b"false", false.into()),
            Some(b'n') => self.word(b"null", JsValue::null()),
            _ => self.unexpected(),
        }
    }

    fn word(&mut self, word: &[u8], value: JsValue) -> JsResult<JsValue> {
        if word.iter().all(|&letter| self.take(letter)) { Ok(value) } else { self.unexpected() }
    }

    fn number(&mut self) -> JsResult<JsValue> {
        let start = self.position;
        let negative = self.take(b'-');
        if self.peek() == Some(b'0')
            && self.byte(self.position + 1).is_some_and(|b| b.is_ascii_digit())
        {
            self.position += 1;
            return self.unexpected();
        }
        let whole = self.digits("No number after minus sign in")?;
        if self.take(b'.') {
            self.digits("Unterminated fractional number in")?;
        }
        if self.take(b'e') || self.take(b'E') {
            let _signed = self.take(b'+') || self.take(b'-');
            self.digits("Exponent part is missing a number in")?;
        }
        if whole.end == self.position && whole.len() <= 9 {
            let digits = self.units[whole].iter().map(|&unit| i32::from(unit.into() - 0x30));
            return Ok(match digits.fold(0, |sum, digit| sum * 10 + digit) {
                0 if negative => (-0.0).into(),
                size => (if negative { -size } else { size }).into(),
            });
        }
        let literal = self.text.get_expect(start..self.position);
        let parsed = literal.as_latin1().and_then(|bytes| fast_float2::parse(bytes).ok());
        Ok(parsed.unwrap_or_else(|| literal.to_number()).into())
    }

    fn digits(&mut self, missing: &'static str) -> JsResult<Range<usize>> {
        let start = self.position;
        self.skip(|unit| matches!(unit, 0x30..=0x39));
        if self.position == start { self.fail(missing) } else { Ok(start..self.position) }
    }

    /// Reads from an opening quote. The result is a piece of the text unless it has escapes.
    fn string<'b>(&mut self, escaped: &'b mut TextBuilder) -> JsResult<JsStr<'b>>
    where
        'a: 'b,
    {
        self.position += 1;
        loop {
            let start = self.position;
            self.skip(|unit| unit >= 0x20 && unit != 0x22 && unit != 0x5c);
            let run = self.text.get_expect(start..self.position);
            if self.take(b'"') {
                if escaped.as_str().is_empty() {
                    return Ok(run);
                }
                escaped.push(run);
                return Ok(escaped.as_str());
            } else if self.take(b'\\') {
                escaped.push(run);
                escaped.push(JsStr::utf16(&[self.escape()?]));
            } else if self.peek().is_some() {
                return self.fail("Bad control character in string literal in");
            } else {
                return self.fail("Unterminated string in");
            }
        }
    }

    fn escape(&mut self) -> JsResult<u16> {
        let unit = match self.peek() {
            Some(plain @ (b'"' | b'\\' | b'/')) => plain,
            Some(b'b') => 0x08,
            Some(b'f') => 0x0c,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(b'u') => return self.hex_escape(),
            None | Some(u8::MAX) => return self.unexpected(),
            Some(_) => return self.fail("Bad escaped character in"),
        };
        self.position += 1;
        Ok(unit.into())
    }

    fn hex_escape(&mut self) -> JsResult<u16> {
        let mut unit = 0;
        for _ in 0..4 {
            self.position += 1;
            match self.peek().and_then(|byte| char::from(byte).to_digit(16)) {
                Some(digit) => unit = unit << 4 | digit as u16,
                None => return self.fail("Bad Unicode escape in"),
            }
        }
        self.position += 1;
        Ok(unit)
    }

    /// The code unit at `position`. All that are beyond Latin-1 read as its last character.
    #[inline]
    fn byte(&self, position: usize) -> Option<u8> {
        self.units.get(position).map(|&unit| unit.into().min(0xff) as u8)
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.byte(self.position)
    }

    #[inline]
    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.position += usize::from(found);
        found
    }

    #[inline]
    fn skip(&mut self, passes: impl Fn(u16) -> bool) {
        let rest = &self.units[self.position..];
        self.position += rest.iter().position(|&unit| !passes(unit.into())).unwrap_or(rest.len());
    }

    /// Moves to the next token and returns its first code unit.
    #[inline]
    fn next_token(&mut self) -> Option<u8> {
        self.skip(is_whitespace);
        self.peek()
    }

    #[cold]
    fn fail<T>(&self, what: &'static str) -> JsResult<T> {
        Err(error::syntax(self.text, self.position, Fault::Described(what)))
    }

    #[cold]
    fn unexpected<T>(&self) -> JsResult<T> {
        Err(error::syntax(self.text, self.position, Fault::Unexpected))
    }
}
