//! From the serialised form to a value.

use boa_engine::builtins::array_buffer::{AlignedVec, SharedArrayBuffer};
use boa_engine::object::builtins::{JsArray, JsArrayBuffer, JsMap, JsSet, JsSharedArrayBuffer};
use boa_engine::property::PropertyDescriptor;
use boa_engine::string::JsStr;
use boa_engine::{
    Context, JsBigInt, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, Layout,
};
use jsrun_host::bind::{self, key};

use super::channel;
use super::form::{ERRORS, Serialised, Tag, VIEWS};

/// The value, and the ports that came with it.
pub(crate) fn deserialise(
    form: Serialised,
    context: &mut Context,
) -> JsResult<(JsValue, Vec<JsObject>)> {
    let Serialised { bytes, buffers, shared, ports, moved } = form;
    let buffers = buffers.into_iter().map(|(memory, limit)| buffer(memory, limit, context));
    let buffers = buffers.collect::<JsResult<_>>()?;
    let ports =
        ports.into_iter().map(|end| channel::open(end, context)).collect::<JsResult<_>>()?;
    let unpack = |form| {
        super::platform("unpack", &[deserialise(form, context)?.0], context)?.to_object(context)
    };
    let moved = moved.into_iter().map(unpack).collect::<JsResult<_>>()?;
    let (objects, layouts) = Default::default();
    let mut reader =
        Reader { bytes: &bytes, buffers, shared, ports, moved, objects, layouts, context };
    Ok((reader.value()?, reader.ports))
}

fn buffer(memory: AlignedVec<u8>, limit: Option<u64>, context: &mut Context) -> JsResult<JsObject> {
    let limit = limit.map(|limit| limit.max(memory.len() as u64));
    let buffer = JsArrayBuffer::from_byte_block(memory, context)?;
    Ok(limit.into_iter().fold(buffer, JsArrayBuffer::with_max_byte_length).into())
}

fn damaged() -> JsError {
    JsNativeError::error().with_message("Unable to deserialize cloned data.").into()
}

struct Reader<'a> {
    bytes: &'a [u8],
    buffers: Vec<JsObject>,
    shared: Vec<SharedArrayBuffer>,
    ports: Vec<JsObject>,
    moved: Vec<JsObject>,
    /// By number. One whose parts must come first is absent until they have.
    objects: Vec<Option<JsObject>>,
    layouts: Vec<Layout>,
    context: &'a mut Context,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> JsResult<&'a [u8]> {
        self.bytes.split_off(..length).ok_or_else(damaged)
    }

    fn count(&mut self) -> JsResult<usize> {
        let mut number = 0;
        for shift in (0..usize::BITS).step_by(7) {
            let &byte = self.bytes.split_off_first().ok_or_else(damaged)?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(damaged())
    }

    fn optional(&mut self) -> JsResult<Option<usize>> {
        Ok(self.count()?.checked_sub(1))
    }

    /// The entry of a table whose index comes next.
    fn pick<T: Clone>(&mut self, table: impl FnOnce(&Self) -> &[T]) -> JsResult<T> {
        let index = self.count()?;
        table(self).get(index).cloned().ok_or_else(damaged)
    }

    /// The next value of a list, or nothing at its end.
    fn item(&mut self) -> JsResult<Option<JsValue>> {
        match self.bytes.strip_prefix(&[Tag::End as u8]) {
            Some(rest) => self.bytes = rest,
            None => return self.value().map(Some),
        }
        Ok(None)
    }

    fn string(&mut self) -> JsResult<JsString> {
        self.value()?.as_string().ok_or_else(damaged)
    }

    fn value(&mut self) -> JsResult<JsValue> {
        Ok(match self.pick(|_| Tag::ALL)? {
            Tag::Undefined => JsValue::undefined(),
            Tag::Null => JsValue::null(),
            Tag::False => false.into(),
            Tag::True => true.into(),
            Tag::Integer => (self.count()? as i32).into(),
            Tag::Float => f64::from_ne_bytes(self.take(8)?.as_chunks().0[0]).into(),
            Tag::BigInt => {
                let digits = self.string()?.to_std_string_lossy();
                JsBigInt::from_string_radix(&digits, 16).ok_or_else(damaged)?.into()
            }
            Tag::Latin1 => {
                let length = self.count()?;
                JsString::from(JsStr::latin1(self.take(length)?)).into()
            }
            Tag::Utf16 => {
                let length = self.count()?.saturating_mul(2);
                let pairs = self.take(length)?.as_chunks().0.iter();
                let units: Vec<_> = pairs.map(|&pair| u16::from_ne_bytes(pair)).collect();
                JsString::from(&units[..]).into()
            }
            Tag::Again => self.pick(|it| &it.objects)?.ok_or_else(damaged)?.into(),
            tag => {
                bind::descend(self.context)?;
                let number = self.objects.len();
                self.objects.push(None);
                let object = self.shell(tag)?;
                self.objects[number] = Some(object.0.clone());
                self.fill(tag, &object.0, object.1)?;
                object.0.into()
            }
        })
    }

    /// An object without the parts that could refer back to it, and its size if it has one.
    fn shell(&mut self, tag: Tag) -> JsResult<(JsObject, usize)> {
        let object = match tag {
            Tag::Record => return self.record(),
            Tag::Object => bind::object(self.context),
            Tag::Array => return Ok((JsArray::new(self.context)?.into(), self.count()?)),
            Tag::Map => JsMap::new(self.context).into(),
            Tag::Set => JsSet::new(self.context).into(),
            Tag::Date => {
                let class = self.context.intrinsics().constructors().date().constructor();
                class.construct(&[self.value()?], None, self.context)?
            }
            Tag::RegExp => {
                let class = self.context.intrinsics().constructors().regexp().constructor();
                class.construct(&[self.value()?, self.value()?], None, self.context)?
            }
            Tag::Boxed => self.value()?.to_object(self.context)?,
            Tag::Error => {
                let class = self.pick(|_| &ERRORS)?.1(self.context.intrinsics().constructors());
                class.constructor().construct(&[], None, self.context)?
            }
            Tag::Platform => {
                let parts = [self.value()?];
                super::platform("unpack", &parts, self.context)?.to_object(self.context)?
            }
            Tag::Buffer => {
                let (limit, length) = (self.optional()?.map(|it| it as u64), self.count()?);
                buffer(AlignedVec::from_slice(0, self.take(length)?), limit, self.context)?
            }
            Tag::View => {
                let class = self.pick(|_| &VIEWS)?.1(self.context.intrinsics().constructors());
                let class = class.constructor();
                let (offset, length) = (self.count()?.into(), self.optional()?.map(JsValue::from));
                let place = [self.value()?, offset, length.unwrap_or_default()];
                class.construct(&place, None, self.context)?
            }
            Tag::MovedBuffer => self.pick(|it| &it.buffers)?,
            Tag::SharedBuffer => {
                JsSharedArrayBuffer::from_buffer(self.pick(|it| &it.shared)?, self.context).into()
            }
            Tag::Port => self.pick(|it| &it.ports)?,
            Tag::Moved => self.pick(|it| &it.moved)?,
            _ => return Err(damaged()),
        };
        Ok((object, 0))
    }

    fn record(&mut self) -> JsResult<(JsObject, usize)> {
        let number = self.count()?;
        if number == self.layouts.len() {
            let keys = (0..self.count()?).map(|_| self.string()).collect::<JsResult<Vec<_>>>()?;
            self.layouts.push(Layout::new(keys, self.context));
        }
        self.layouts.get(number).map(|it| (it.create(), it.size())).ok_or_else(damaged)
    }

    fn fill(&mut self, tag: Tag, object: &JsObject, size: usize) -> JsResult<()> {
        match tag {
            Tag::Record => {
                for index in 0..size {
                    Layout::fill(object, index, self.value()?);
                }
            }
            Tag::Array => {
                let mut index = 0u32;
                while let Some(value) = self.item()? {
                    object.insert_property(index, field(value, true));
                    index += 1;
                }
                object.set(key!("length"), size, true, self.context)?;
                self.properties(object, true)?;
            }
            Tag::Object | Tag::Error => self.properties(object, tag == Tag::Object)?,
            Tag::Map => {
                let map = JsMap::from_object(object.clone())?;
                while let Some(key) = self.item()? {
                    map.set(key, self.value()?, self.context)?;
                }
            }
            Tag::Set => {
                let set = JsSet::from_object(object.clone()).map_err(|_| damaged())?;
                while let Some(value) = self.item()? {
                    set.add(value, self.context)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn properties(&mut self, object: &JsObject, enumerable: bool) -> JsResult<()> {
        while let Some(key) = self.item()? {
            let (key, value) = (key.to_property_key(self.context)?, self.value()?);
            object.define_property_or_throw(key, field(value, enumerable), self.context)?;
        }
        Ok(())
    }
}

fn field(value: JsValue, enumerable: bool) -> PropertyDescriptor {
    let field = PropertyDescriptor::builder().value(value).writable(true).configurable(true);
    field.enumerable(enumerable).build()
}
