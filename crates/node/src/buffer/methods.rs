//! The methods of a `Buffer` that treat it as bytes or text.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Members, errors};
use memchr::memmem;

use super::arguments::{self, MAX_LENGTH, decoded, index, out_of_bounds, receiver, whole};
use super::{Buffers, ByteView, Encoding, create};
use crate::inspect;

pub(super) fn add(prototype: &JsObject, context: &mut Context) -> JsResult<()> {
    let inspect_key = inspect::custom_key(context)?;
    let inspect = bind::function("inspect", 2, inspect, context);
    let mut members = Members::of(prototype, context)
        .getter("parent", |this, context| of_buffer(this, |view| view.buffer.into(), context))
        .getter("offset", |this, context| of_buffer(this, |it| it.range.start.into(), context))
        .method("copy", 4, copy)
        .method("toString", 3, to_string)
        .alias("toLocaleString", "toString")
        .method("equals", 1, equals)
        .value("inspect", inspect.clone())
        .keyed(inspect_key, inspect)
        .method("compare", 5, compare)
        .method("indexOf", 3, |this, arguments, context| {
            Ok(search(this, arguments, Direction::Forward, context)?.into())
        })
        .method("lastIndexOf", 3, |this, arguments, context| {
            Ok(search(this, arguments, Direction::Back, context)?.into())
        })
        .method("includes", 3, |this, arguments, context| {
            Ok((search(this, arguments, Direction::Forward, context)? >= 0).into())
        })
        .method("fill", 4, fill)
        .method("write", 4, write)
        .method("toJSON", 0, to_json)
        .method("subarray", 2, subarray)
        .method("slice", 2, |this, arguments, context| {
            bind::call_method(&this.to_object(context)?, bind::key!("subarray"), arguments, context)
        })
        .method("swap16", 0, swap::<2>)
        .method("swap32", 0, swap::<4>)
        .method("swap64", 0, swap::<8>);
    for name in ["ascii", "base64", "base64url", "latin1", "hex", "ucs2", "utf8"] {
        let encoding = Encoding::from_name(&name.into()).unwrap_or(Encoding::Utf8);
        members = members
            .closure(&format!("{name}Slice"), 0, move |this, arguments, context| {
                slice_as(encoding, this, arguments, context)
            })
            .closure(&format!("{name}Write"), 1, move |this, arguments, context| {
                write_as(encoding, this, arguments, context)
            });
    }
    Ok(())
}

fn of_buffer(
    this: &JsValue,
    field: fn(ByteView) -> JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    Ok(ByteView::of(this, context).map(field).unwrap_or_default())
}

fn to_string(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let start = whole(arguments.get_or_undefined(1), context)?.unwrap_or(0).max(0);
    let end = whole(arguments.get_or_undefined(2), context)?.unwrap_or(i64::MAX).max(0);
    let view = receiver(this, context)?.part(start as usize, end as usize);
    if view.len() == 0 {
        return Ok(js_string!().into());
    }
    let encoding = arguments::encoding(arguments.get_or_undefined(0), context)?;
    decoded(view.read(|bytes| encoding.decode(bytes)), context)
}

/// `hexSlice(start, end)` and its kin.
fn slice_as(
    encoding: Encoding,
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let view = receiver(this, context)?;
    let start = whole(arguments.get_or_undefined(0), context)?.unwrap_or(0);
    let end = whole(arguments.get_or_undefined(1), context)?.unwrap_or(view.len() as i64);
    if [start, end].iter().any(|index| !(0..=view.len() as i64).contains(index)) {
        return Err(errors::range_error("ERR_OUT_OF_RANGE", "Index out of range".into(), context));
    }
    decoded(view.part(start as usize, end as usize).read(|bytes| encoding.decode(bytes)), context)
}

fn write(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let view = receiver(this, context)?;
    let none = &JsValue::undefined();
    let (offset, length, encoding) = match [1, 2, 3].map(|index| arguments.get_or_undefined(index))
    {
        [offset, _, _] if offset.is_undefined() => (none, none, none),
        [encoding, length, _] if encoding.is_string() && length.is_undefined() => {
            (none, none, encoding)
        }
        [offset, encoding, _] if encoding.is_string() => (offset, none, encoding),
        [offset, length, encoding] => (offset, length, encoding),
    };
    let offset = index("offset", offset, view.len(), context)?.unwrap_or(0);
    let length = index("length", length, view.len(), context)?.unwrap_or(view.len());
    let encoding =
        arguments::encoding(if encoding.to_boolean() { encoding } else { none }, context)?;
    let target = view.part(offset, offset + length);
    write_text(&target, arguments.get_or_undefined(0), encoding, context)
}

/// `hexWrite(text, offset, length)` and its kin.
fn write_as(
    encoding: Encoding,
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let view = receiver(this, context)?;
    let offset = whole(arguments.get_or_undefined(1), context)?.unwrap_or(0);
    let Some(room) = usize::try_from(offset).ok().and_then(|offset| view.len().checked_sub(offset))
    else {
        return Err(out_of_bounds("offset", context));
    };
    let length = whole(arguments.get_or_undefined(2), context)?.unwrap_or(room as i64);
    let length = usize::try_from(length).ok().filter(|&length| length <= room);
    let length = length.ok_or_else(|| out_of_bounds("length", context))?;
    let target = view.part(offset as usize, offset as usize + length);
    write_text(&target, arguments.get_or_undefined(0), encoding, context)
}

fn write_text(
    target: &ByteView,
    text: &JsValue,
    encoding: Encoding,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(text) = text.as_string() else {
        let message = "argument must be a string".into();
        return Err(errors::type_error("ERR_INVALID_ARG_TYPE", message, context));
    };
    Ok(target.write(encoding.fit(&encoding.encode(&text), target.len()), context)?.into())
}

fn copy(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = |name, value, context: &mut Context| match ByteView::of(value, context) {
        Some(view) => Ok(view),
        None => ByteView::expect_uint8(name, value, context),
    };
    let source = bytes("source", this, context)?;
    let target = bytes("target", arguments.get_or_undefined(0), context)?;
    let mut position = |at: usize, name, most: Option<usize>| {
        let Some(position) = whole(arguments.get_or_undefined(at), context)? else {
            return Ok(None);
        };
        let valid = usize::try_from(position)
            .ok()
            .filter(|&position| most.is_none_or(|most| position <= most));
        valid.map(Some).ok_or_else(|| {
            let range = most.map_or(">= 0".into(), |most| format!(">= 0 && <= {most}"));
            errors::out_of_range(name, &range, &(position as f64).into(), context)
        })
    };
    let target = target.part(position(1, "targetStart", None)?.unwrap_or(0), usize::MAX);
    let start = position(2, "sourceStart", Some(source.len()))?.unwrap_or(0);
    let end = position(3, "sourceEnd", None)?.unwrap_or(usize::MAX).min(start + target.len());
    // The two may share memory, so the bytes go by way of a copy.
    Ok(target.write(&source.part(start, end).to_vec(), context)?.into())
}

pub(super) fn order(a: &ByteView, b: &ByteView) -> i32 {
    a.read(|a| b.read(|b| a.cmp(b))) as i32
}

fn equals(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let other = ByteView::expect_uint8("otherBuffer", arguments.get_or_undefined(0), context)?;
    Ok((order(&receiver(this, context)?, &other) == 0).into())
}

fn compare(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = ByteView::expect_uint8("target", arguments.get_or_undefined(0), context)?;
    let source = receiver(this, context)?;
    let mut part = |view: ByteView, at: usize, [start, end]: [&str; 2]| -> JsResult<_> {
        let start = index(start, arguments.get_or_undefined(at), MAX_LENGTH, context)?;
        let end = index(end, arguments.get_or_undefined(at + 1), view.len(), context)?;
        Ok(view.part(start.unwrap_or(0), end.unwrap_or(usize::MAX)))
    };
    let target = part(target, 1, ["targetStart", "targetEnd"])?;
    Ok(order(&part(source, 3, ["sourceStart", "sourceEnd"])?, &target).into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Back,
}

/// The index of a match, or -1.
fn search(
    this: &JsValue,
    arguments: &[JsValue],
    direction: Direction,
    context: &mut Context,
) -> JsResult<i64> {
    let view = ByteView::expect("buffer", this, context)?;
    let (value, rest) = (arguments.get_or_undefined(0), arguments.get(1..).unwrap_or_default());
    let (bounds, encoding) =
        rest.split_at(rest.iter().position(JsValue::is_string).unwrap_or(rest.len()));
    let encoding = encoding.get_or_undefined(0);
    let (needle, step) = if value.is_number() {
        (vec![value.to_u32(context)? as u8], 1)
    } else if let Some(text) = value.as_string() {
        let encoding = arguments::encoding(encoding, context)?;
        (encoding.encode(&text), 1 + usize::from(encoding == Encoding::Utf16Le))
    } else if let Some(needle) = ByteView::of_uint8(value, context) {
        let is_wide = Encoding::named(encoding) == Some(Encoding::Utf16Le);
        (needle.to_vec(), 1 + usize::from(is_wide))
    } else {
        let expected = "one of type number or string or an instance of Buffer or Uint8Array";
        return Err(errors::invalid_arg_type("value", expected, value, context));
    };
    let from = match bounds.get_or_undefined(0).to_number(context)? {
        from if from.is_nan() && direction == Direction::Back => view.len() as i64,
        from if from as i64 >= 0 => (from as i64).min(view.len() as i64),
        from => view.len() as i64 + from as i64,
    };
    let end = bounds.get_or_undefined(1).as_number().map_or(usize::MAX, |end| end as usize);
    if needle.is_empty() {
        return Ok((from.max(0) as usize).min(end) as i64);
    }
    let needle = &needle[..needle.len() / step * step];
    if needle.is_empty() || from < 0 && direction == Direction::Back {
        return Ok(-1);
    }
    let from = from.max(0) as usize / step * step;
    let found = view.part(0, end).read(|bytes| match (direction, step) {
        (Direction::Forward, 1) => memmem::find(bytes.get(from..)?, needle).map(|at| from + at),
        (Direction::Back, 1) => {
            memmem::rfind(&bytes[..bytes.len().min(from + needle.len())], needle)
        }
        (Direction::Forward, _) => {
            (from..bytes.len()).step_by(step).find(|&at| bytes[at..].starts_with(needle))
        }
        (Direction::Back, _) => (0..bytes.len().min(from + 1))
            .step_by(step)
            .rfind(|&at| bytes[at..].starts_with(needle)),
    });
    Ok(found.map_or(-1, |at| at as i64))
}

fn fill(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (view, filler, none) =
        (receiver(this, context)?, arguments.get_or_undefined(0), &JsValue::undefined());
    let (start, end, encoding) = match [1, 2, 3].map(|index| arguments.get_or_undefined(index)) {
        [encoding, _, _] if filler.is_string() && encoding.is_string() => (none, none, encoding),
        [start, _, _] if start.is_undefined() => (none, none, none),
        [start, encoding, _] if filler.is_string() && encoding.is_string() => {
            (start, none, encoding)
        }
        [start, end, encoding] => (start, end, encoding),
    };
    let start = index("offset", start, MAX_LENGTH, context)?.unwrap_or(0);
    let end = index("end", end, view.len(), context)?.unwrap_or(view.len());
    fill_with(&view.part(start, end), filler, encoding, context)?;
    Ok(this.clone())
}

pub(super) fn fill_with(
    view: &ByteView,
    filler: &JsValue,
    encoding: &JsValue,
    context: &mut Context,
) -> JsResult<()> {
    let pattern = if let Some(text) = filler.as_string() {
        let name = if encoding.is_null_or_undefined() {
            js_string!()
        } else {
            errors::expect_string("encoding", encoding, context)?
        };
        let encoding =
            if name.is_empty() { Encoding::Utf8 } else { arguments::encoding(encoding, context)? };
        if text.is_empty() { vec![0] } else { encoding.encode(&text) }
    } else if let Some(pattern) = ByteView::of(filler, context) {
        pattern.to_vec()
    } else {
        vec![filler.to_u32(context)? as u8]
    };
    let repeat = |bytes: &mut [u8]| {
        bytes
            .chunks_mut(pattern.len())
            .for_each(|chunk| chunk.copy_from_slice(&pattern[..chunk.len()]));
    };
    match pattern[..] {
        _ if view.len() == 0 => Ok(()),
        [] => Err(errors::invalid_arg_value("value", filler, "is invalid", context)),
        [byte] => view.edit(|bytes| bytes.fill(byte), context),
        _ => view.edit(repeat, context),
    }
}

fn to_json(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let data = bind::array(receiver(this, context)?.to_vec(), context);
    Members::new(context).value("type", js_string!("Buffer")).value("data", data).into_result()
}

fn subarray(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let view = receiver(this, context)?;
    let resolve =
        |at: i64| if at < 0 { view.len().saturating_add_signed(at as isize) } else { at as usize };
    let start = whole(arguments.get_or_undefined(0), context)?.map_or(0, resolve);
    let end = whole(arguments.get_or_undefined(1), context)?.map_or(view.len(), resolve);
    create::over(&view.part(start, end), context).map(Into::into)
}

fn swap<const WIDTH: usize>(
    this: &JsValue,
    _: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let view = receiver(this, context)?;
    if !view.len().is_multiple_of(WIDTH) {
        let message = format!("Buffer size must be a multiple of {}-bits", WIDTH * 8);
        return Err(errors::range_error("ERR_INVALID_BUFFER_SIZE", message, context));
    }
    view.edit(|bytes| bytes.chunks_mut(WIDTH).for_each(<[u8]>::reverse), context)?;
    Ok(this.clone())
}

/// As in `<Buffer 68 69 ... 3 more bytes, note: 'x'>`.
fn inspect(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let view = receiver(this, context)?;
    let limit = Buffers::of(context)?.inspect_max_bytes.get() as usize;
    let mut text = view.read(|bytes| inspect::text::hex_listing(bytes, limit));
    let object = this.to_object(context)?;
    for key in bind::reflect::named_keys(&object) {
        let property =
            object.borrow().properties().get(&key).filter(|it| it.enumerable() == Some(true));
        if let (PropertyKey::String(name), Some(value)) =
            (&key, property.as_ref().and_then(|it| it.value()))
        {
            let value = if value.strict_equals(this) {
                "[Circular *1]".into()
            } else {
                inspect::to_string(value, context)?
            };
            let comma = if text.is_empty() { "" } else { ", " };
            text += &format!("{comma}{}: {value}", name.display_lossy());
        }
    }
    let class = object.get(js_string!("constructor"), context)?.as_object();
    let name = class.map(|class| class.get(js_string!("name"), context)).transpose()?;
    let name = name.and_then(|name| name.as_string()).unwrap_or(js_string!("Buffer"));
    Ok(js_string!(format!("<{} {text}>", name.display_lossy())).into())
}
