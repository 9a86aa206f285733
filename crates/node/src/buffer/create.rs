//! The ways to make a `Buffer`.

use std::path::Path;

use boa_engine::object::builtins::{AlignedVec, JsArray, JsArrayBuffer, JsTypedArray};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use jsrun_host::bind::{Members, Native, errors};
use jsrun_host::is_builtin;

use super::arguments::{self, MAX_LENGTH, out_of_bounds};
use super::{Buffers, ByteView, Encoding, methods};

pub(super) fn add(class: Members<'_>) -> Members<'_> {
    let unfilled: Native =
        |this, arguments, context| alloc(this, &arguments[..arguments.len().min(1)], context);
    class
        .method("from", 3, from)
        .method("copyBytesFrom", 3, copy_bytes_from)
        .method("of", 0, |_, items, context| {
            let items = JsArray::from_iter(items.iter().cloned(), context);
            from_elements(&items, context)
        })
        .method("alloc", 3, alloc)
        .method("allocUnsafe", 1, unfilled)
        .method("allocUnsafeSlow", 1, unfilled)
        .method("concat", 2, concat)
}

/// A new `Buffer` with a copy of `bytes`.
pub(crate) fn from_bytes(bytes: &[u8], context: &mut Context) -> JsResult<JsValue> {
    // `from_slice` copies byte by byte.
    let mut block = AlignedVec::with_capacity(0, bytes.len());
    block.extend_from_slice(bytes);
    let buffer = JsArrayBuffer::from_byte_block(block, context)?;
    construct(&[buffer.into()], context).map(Into::into)
}

/// `Buffer.from(text, encoding)`, and its length.
pub(crate) fn from_text(
    text: &JsString,
    encoding: &JsValue,
    context: &mut Context,
) -> JsResult<(JsValue, usize)> {
    let encoding = match encoding.is_string() && encoding.to_boolean() {
        true => arguments::encoding(encoding, context)?,
        false => Encoding::Utf8,
    };
    let bytes = encoding.encode(text);
    Ok((from_bytes(&bytes, context)?, bytes.len()))
}

/// A typed array or a `DataView` as a `Buffer`, which it may be already, and its length.
pub(crate) fn from_view(
    value: &JsValue,
    context: &mut Context,
) -> JsResult<Option<(JsValue, usize)>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    let buffers = Buffers::of(context)?;
    let is_buffer = object.prototype().as_ref() == Some(&buffers.prototype)
        || value.instance_of(&buffers.class.clone().into(), context)?;
    if is_buffer && let Ok(array) = JsTypedArray::from_object(object) {
        return Ok(Some((value.clone(), array.byte_length(context)?)));
    }
    let Some(view) = ByteView::of(value, context) else { return Ok(None) };
    Ok(Some((over(&view, context)?.into(), view.len())))
}

/// A `Buffer` that shares these bytes.
pub(crate) fn over(view: &ByteView, context: &mut Context) -> JsResult<JsObject> {
    construct(&[view.buffer.clone().into(), view.range.start.into(), view.len().into()], context)
}

fn zeroed(len: usize, context: &mut Context) -> JsResult<(JsValue, ByteView)> {
    let view = ByteView { buffer: JsArrayBuffer::new(len, context)?.into(), range: 0..len };
    Ok((over(&view, context)?.into(), view))
}

/// `new Uint8Array(...arguments)`, as a `Buffer`.
fn construct(arguments: &[JsValue], context: &mut Context) -> JsResult<JsObject> {
    let base = context.intrinsics().constructors().typed_uint8_array().constructor();
    base.construct(arguments, Some(&Buffers::of(context)?.class), context)
}

/// `Buffer(...)`, with or without `new`. The first such call outside `node_modules` gets a warning.
pub(super) fn call_with_warning(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let is_users = |path: &Path| {
        !is_builtin(path)
            && !path.to_string_lossy().split(['/', '\\']).any(|it| it == "node_modules")
    };
    if context.call_sites().next().is_some_and(|site| site.path().is_some_and(is_users))
        && !Buffers::of(context)?.has_warned.replace(true)
    {
        let message = "Buffer() is deprecated due to security and usability issues. Please use the \
                       Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.";
        let warning = [message, "DeprecationWarning", "DEP0005"].map(|it| js_string!(it).into());
        crate::call_export("process", "emitWarning", &warning, context)?;
    }
    call(this, arguments, context)
}

pub(super) fn call(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let first = arguments.get_or_undefined(0);
    if !first.is_number() {
        return from(this, arguments, context);
    }
    if arguments.get_or_undefined(1).is_string() {
        errors::expect_string("string", first, context)?;
    }
    alloc(this, &arguments[..1], context)
}

fn alloc(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let size = errors::expect_number("size", given, context)?;
    if !(0.0..=MAX_LENGTH as f64).contains(&size) {
        let range = format!(">= 0 && <= {MAX_LENGTH}");
        return Err(errors::out_of_range("size", &range, given, context));
    }
    let (buffer, view) = zeroed(size as usize, context)?;
    let filler = arguments.get_or_undefined(1);
    if !filler.is_undefined() && view.len() > 0 {
        methods::fill_with(&view, filler, arguments.get_or_undefined(2), context)?;
    }
    Ok(buffer)
}

fn from(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (value, second) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
    if let Some(text) = value.as_string() {
        return Ok(from_text(&text, second, context)?.0);
    }
    if let Some(whole) = ByteView::of_array_buffer(value) {
        return from_array_buffer(&whole, second, arguments.get_or_undefined(2), context);
    }
    if let Some(view) = ByteView::of_uint8(value, context) {
        return from_bytes(&view.to_vec(), context);
    }
    if let Some(object) = value.as_object().filter(|object| !object.is_callable())
        && let Some(buffer) = from_object(&object, arguments, context)?
    {
        return Ok(buffer);
    }
    let expected =
        "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
    Err(errors::invalid_arg_type("first argument", expected, value, context))
}

fn from_array_buffer(
    whole: &ByteView,
    offset: &JsValue,
    length: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let offset = Some(offset.to_number(context)?).filter(|offset| !offset.is_nan()).unwrap_or(0.0);
    let room = whole.len() as f64 - offset;
    if room < 0.0 {
        return Err(out_of_bounds("offset", context));
    }
    let mut arguments = vec![whole.buffer.clone().into(), offset.into()];
    if !length.is_undefined() {
        let length = length.to_number(context)?.max(0.0);
        if length > room {
            return Err(out_of_bounds("length", context));
        }
        arguments.push(length.into());
    }
    construct(&arguments, context).map(Into::into)
}

fn from_object(
    object: &JsObject,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    context.check_stack()?;
    let this = JsValue::from(object.clone());
    let instead = |value: JsValue, context: &mut Context| {
        from(&this, &[&[value], &arguments[1..]].concat(), context).map(Some)
    };
    if let Some(value_of) = object.get(js_string!("valueOf"), context)?.as_callable() {
        let value = value_of.call(&this, &[], context)?;
        if (value.is_string() || value.is_object()) && !value.strict_equals(&this) {
            return instead(value, context);
        }
    }
    let length = object.get(js_string!("length"), context)?;
    if length.is_number() {
        return from_elements(object, context).map(Some);
    }
    let buffer = object.get(js_string!("buffer"), context)?;
    if !length.is_undefined() || ByteView::of_array_buffer(&buffer).is_some() {
        return from_bytes(&[], context).map(Some);
    }
    if object.get(js_string!("type"), context)?.as_string().is_some_and(|name| name == "Buffer")
        && let Some(data) =
            object.get(js_string!("data"), context)?.as_object().filter(JsObject::is_array)
    {
        return from_elements(&data, context).map(Some);
    }
    if let Some(convert) = object.get(JsSymbol::to_primitive(), context)?.as_callable() {
        let text = convert.call(&this, &[js_string!("string").into()], context)?;
        if text.is_string() {
            return instead(text, context);
        }
    }
    Ok(None)
}

/// A byte for each element of something like an array.
fn from_elements(elements: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let length = elements.get(js_string!("length"), context)?.to_length(context)?;
    let buffer = zeroed(length as usize, context)?.0;
    let array = JsTypedArray::from_object(buffer.to_object(context)?)?;
    array.set_values(elements.clone().into(), None, context)?;
    Ok(buffer)
}

fn copy_bytes_from(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let array = given.as_object().and_then(|object| JsTypedArray::from_object(object).ok());
    let Some((array, view)) = array.zip(ByteView::of(given, context)) else {
        return Err(errors::invalid_arg_type("view", "an instance of TypedArray", given, context));
    };
    let width = view.len().checked_div(array.length(context)?).unwrap_or(1);
    let start = arguments::index("offset", arguments.get_or_undefined(1), MAX_LENGTH, context)?
        .unwrap_or(0);
    let count = arguments::index("length", arguments.get_or_undefined(2), MAX_LENGTH, context)?;
    let end = count.map_or(view.len(), |count| (start + count) * width);
    from_bytes(&view.part(start * width, end).to_vec(), context)
}

fn concat(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let Some(list) = given.as_object().filter(JsObject::is_array) else {
        return Err(errors::invalid_arg_type("list", "an instance of Array", given, context));
    };
    let mut parts = Vec::new();
    for index in 0..JsArray::from_object(list.clone())?.length(context)? {
        let item = list.get(index, context)?;
        parts.push(match ByteView::of_uint8(&item, context) {
            Some(part) => part,
            None => ByteView::expect_uint8(&format!("list[{index}]"), &item, context)?,
        });
    }
    let total = if parts.is_empty() {
        None
    } else {
        arguments::index("length", arguments.get_or_undefined(1), MAX_LENGTH, context)?
    };
    join(&parts, total.unwrap_or_else(|| parts.iter().map(ByteView::len).sum()), context)
}

/// A new `Buffer` of `len` bytes, which starts with as much of `parts` as fits.
pub(crate) fn join(parts: &[ByteView], len: usize, context: &mut Context) -> JsResult<JsValue> {
    let (buffer, mut rest) = zeroed(len, context)?;
    for part in parts {
        let count = part.read(|bytes| rest.write(bytes, context))?;
        rest = rest.part(count, usize::MAX);
    }
    Ok(buffer)
}
