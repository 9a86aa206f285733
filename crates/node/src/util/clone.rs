//! `structuredClone`.

use boa_engine::builtins::array_buffer::AlignedVec;
use boa_engine::builtins::typed_array::TypedArrayKind;
use boa_engine::object::builtins::{
    JsArray, JsArrayBuffer, JsMap, JsSet, JsSharedArrayBuffer, JsTypedArray,
    js_typed_array_from_kind,
};
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsSymbol, JsValue, js_string};
use indexmap::IndexMap;
use jsrun_host::bind::reflect::{self, Entries, Kind};
use jsrun_host::bind::{self, Members, errors};
use rustc_hash::FxBuildHasher;

use crate::event_target::dom_exception;

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context).method("structuredClone", 1, structured_clone).into_result()
}

fn structured_clone(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    errors::require(&["value"], arguments, context)?;
    let transferred = transfer_list(arguments.get_or_undefined(1), context)?;
    let copy = Cloner { context, copies: IndexMap::default() }.value(&arguments[0])?;
    for buffer in transferred {
        buffer.detach(&JsValue::undefined())?;
    }
    Ok(copy)
}

fn transfer_list(options: &JsValue, context: &mut Context) -> JsResult<Vec<JsArrayBuffer>> {
    let mistyped = |problem: &str, context: &mut Context| {
        let message = format!("Failed to execute 'structuredClone': {problem}");
        errors::type_error("ERR_INVALID_ARG_TYPE", message, context)
    };
    let list = match options.as_object() {
        Some(options) => options.get(js_string!("transfer"), context)?,
        None if options.is_null_or_undefined() => JsValue::undefined(),
        None => return Err(mistyped("Options cannot be converted to a dictionary", context)),
    };
    if list.is_undefined() {
        return Ok(Vec::new());
    }
    if !list.is_object() {
        return Err(mistyped("transfer in Options cannot be converted to sequence.", context));
    }
    let mut buffers: Vec<JsArrayBuffer> = Vec::new();
    let array = context.intrinsics().constructors().array().constructor();
    let items = bind::invoke(&array, js_string!("from"), &[list], context)?.to_object(context)?;
    for index in reflect::indices(&items) {
        let Some(item) = items.get(index, context)?.as_object() else {
            let problem = format!("transfer in Options[{index}] is not an object.");
            return Err(mistyped(&problem, context));
        };
        let Ok(buffer) = JsArrayBuffer::from_object(item) else {
            return Err(refusal("Found invalid value in transferList.", context));
        };
        if buffers.iter().any(|listed| **listed == *buffer) {
            return Err(refusal("Transfer list contains duplicate ArrayBuffer", context));
        }
        buffers.push(buffer);
    }
    Ok(buffers)
}

fn refusal(message: &str, context: &mut Context) -> JsError {
    let words = [js_string!(message).into(), js_string!("DataCloneError").into()];
    dom_exception(words, context).map_or_else(|error| error, |it| JsError::from_opaque(it.into()))
}

fn typed_array_class(element: TypedArrayKind, context: &mut Context) -> JsResult<JsObject> {
    let empty = js_typed_array_from_kind(element, JsArrayBuffer::new(0, context)?, context)?;
    empty.to_object(context)?.get(js_string!("constructor"), context)?.to_object(context)
}

struct Cloner<'a> {
    context: &'a mut Context,
    /// The copy of each object met so far, which keeps cycles and sharing.
    copies: IndexMap<JsObject, JsObject, FxBuildHasher>,
}

impl Cloner<'_> {
    fn value(&mut self, value: &JsValue) -> JsResult<JsValue> {
        match value.as_object() {
            Some(object) => self.object(&object).map(JsValue::from),
            None if value.is_symbol() => Err(self.uncloneable(value)),
            None => Ok(value.clone()),
        }
    }

    fn uncloneable(&mut self, value: &JsValue) -> JsError {
        refusal(&format!("{} could not be cloned.", value.describe()), self.context)
    }

    fn object(&mut self, object: &JsObject) -> JsResult<JsObject> {
        if let Some(copy) = self.copies.get(object) {
            return Ok(copy.clone());
        }
        bind::descend(self.context)?;
        let kind = Kind::of(object);
        if let Some(copy) = self.web_object(object, kind)? {
            self.copies.insert(object.clone(), copy.clone());
            return Ok(copy);
        }
        let copy = self.shell(object, kind)?;
        self.copies.insert(object.clone(), copy.clone());
        match kind {
            Kind::Plain | Kind::Array => self.properties(object, &copy)?,
            Kind::Map | Kind::Set => self.entries(object, &copy)?,
            Kind::Error => self.error_fields(object, &copy)?,
            _ => {}
        }
        Ok(copy)
    }

    /// Blobs and web streams look plain, since their state is private.
    fn web_object(&mut self, object: &JsObject, kind: Kind) -> JsResult<Option<JsObject>> {
        if !matches!(kind, Kind::Plain) {
            return Ok(None);
        }
        let tag = object.get(JsSymbol::to_string_tag(), self.context)?.as_string();
        match tag.map(|tag| tag.to_std_string_lossy()).as_deref() {
            Some("Blob" | "File") => {
                let blob = [object.clone().into()];
                crate::call_export("internal/buffer/blob", "cloneBlob", &blob, self.context)
                    .map(|copy| copy.as_object())
            }
            Some("ReadableStream" | "WritableStream" | "TransformStream") => Err(refusal(
                "Object that needs transfer was found in message but not listed in transferList",
                self.context,
            )),
            _ => Ok(None),
        }
    }

    /// The copy without the parts that could refer back to it.
    fn shell(&mut self, object: &JsObject, kind: Kind) -> JsResult<JsObject> {
        let classes = self.context.intrinsics().constructors();
        let (date, data_view) = (classes.date().constructor(), classes.data_view().constructor());
        Ok(match kind {
            Kind::Plain => bind::object(self.context),
            Kind::Array => {
                let copy = JsArray::new(self.context)?;
                let length = object.get(js_string!("length"), self.context)?;
                copy.set(js_string!("length"), length, true, self.context)?;
                copy.into()
            }
            Kind::Map => JsMap::new(self.context).into(),
            Kind::Set => JsSet::new(self.context).into(),
            Kind::Error => self.error(object)?,
            Kind::Date => {
                date.construct(&[reflect::time(object, self.context)?], None, self.context)?
            }
            Kind::RegExp => reflect::regexp_copy(object, self.context)?,
            Kind::Boxed
                if let Some(inner) =
                    reflect::unboxed(object).filter(|inner| !inner.is_symbol()) =>
            {
                inner.to_object(self.context)?
            }
            Kind::ArrayBuffer => self.buffer(object)?,
            Kind::SharedArrayBuffer => {
                let memory = JsSharedArrayBuffer::from_object(object.clone())?.inner();
                JsSharedArrayBuffer::from_buffer(memory, self.context).into()
            }
            Kind::TypedArray(_) | Kind::DataView => {
                let (buffer, bytes) = reflect::viewed(object, self.context)?;
                let (class, length) = match kind {
                    Kind::TypedArray(element) => {
                        let class = typed_array_class(element, self.context)?;
                        (class, JsTypedArray::from_object(object.clone())?.length(self.context)?)
                    }
                    _ => (data_view, bytes.len()),
                };
                let place = [self.object(&buffer)?.into(), bytes.start.into(), length.into()];
                class.construct(&place, None, self.context)?
            }
            _ => return Err(self.uncloneable(&object.clone().into())),
        })
    }

    fn buffer(&mut self, buffer: &JsObject) -> JsResult<JsObject> {
        let detached = "An ArrayBuffer is detached and could not be cloned.";
        let bytes = reflect::with_bytes(buffer, |bytes| AlignedVec::from_slice(0, bytes))
            .ok_or_else(|| refusal(detached, self.context))?;
        let length = bytes.len() as u64;
        let mut copy = JsArrayBuffer::from_byte_block(bytes, self.context)?;
        if buffer.get(js_string!("resizable"), self.context)?.to_boolean() {
            let most = buffer.get(js_string!("maxByteLength"), self.context)?;
            copy = copy.with_max_byte_length(most.to_index(self.context)?.max(length));
        }
        Ok(copy.into())
    }

    /// An error keeps its class only if that is one of the language's.
    fn error(&mut self, error: &JsObject) -> JsResult<JsObject> {
        let name = error.get(js_string!("name"), self.context)?;
        if error.get(JsSymbol::to_string_tag(), self.context)? == js_string!("DOMException").into()
        {
            let message = error.get(js_string!("message"), self.context)?;
            return dom_exception([message, name], self.context);
        }
        let classes = self.context.intrinsics().constructors();
        let class = match name.as_string().map(|name| name.to_std_string_lossy()).as_deref() {
            Some("EvalError") => classes.eval_error(),
            Some("RangeError") => classes.range_error(),
            Some("ReferenceError") => classes.reference_error(),
            Some("SyntaxError") => classes.syntax_error(),
            Some("TypeError") => classes.type_error(),
            Some("URIError") => classes.uri_error(),
            _ => classes.error(),
        };
        let class = class.constructor();
        let message = reflect::own_value(error, &js_string!("message").into(), self.context)?;
        class.construct(&[message.unwrap_or_default()], None, self.context)
    }

    fn error_fields(&mut self, error: &JsObject, copy: &JsObject) -> JsResult<()> {
        let stack = error.get(js_string!("stack"), self.context)?.as_string();
        Members::of(copy, self.context)
            .hidden()
            .value("stack", stack.map(JsValue::from).unwrap_or_default());
        if let Some(cause) = reflect::own_value(error, &js_string!("cause").into(), self.context)? {
            let cause = self.value(&cause)?;
            Members::of(copy, self.context).hidden().value("cause", cause);
        }
        Ok(())
    }

    fn properties(&mut self, object: &JsObject, copy: &JsObject) -> JsResult<()> {
        for key in reflect::enumerable_keys(object, self.context)? {
            // An earlier getter may have deleted it.
            if object.has_own_property(key.clone(), self.context)? {
                let value = object.get(key.clone(), self.context)?;
                copy.create_data_property_or_throw(key, self.value(&value)?, self.context)?;
            }
        }
        Ok(())
    }

    fn entries(&mut self, collection: &JsObject, copy: &JsObject) -> JsResult<()> {
        match reflect::entries(collection, usize::MAX) {
            Entries::Pairs(pairs) => {
                let copy = JsMap::from_object(copy.clone())?;
                for (key, value) in pairs {
                    copy.set(self.value(&key)?, self.value(&value)?, self.context)?;
                }
            }
            Entries::Values(values) => {
                let copy = JsSet::try_from_js(&copy.clone().into(), self.context)?;
                for value in values {
                    copy.add(self.value(&value)?, self.context)?;
                }
            }
        }
        Ok(())
    }
}
