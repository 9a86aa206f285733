//! The methods of a `Buffer` that read and write numbers, from `readUInt8` to `writeDoubleBE`.

use boa_engine::{Context, JsArgs, JsBigInt, JsError, JsNativeError, JsResult, JsValue};
use jsrun_host::bind::{Members, errors};

use super::ByteView;
use super::arguments::receiver;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Little,
    Big,
}

#[derive(Clone, Copy)]
struct Layout {
    kind: Kind,
    /// In bytes. `None` if an argument gives it.
    width: Option<usize>,
    order: Order,
}

const TYPES: &[(&str, Kind, Option<usize>)] = &[
    ("BigUInt64", Kind::Unsigned, Some(8)),
    ("BigInt64", Kind::Signed, Some(8)),
    ("UInt", Kind::Unsigned, None),
    ("UInt32", Kind::Unsigned, Some(4)),
    ("UInt16", Kind::Unsigned, Some(2)),
    ("UInt8", Kind::Unsigned, Some(1)),
    ("Int", Kind::Signed, None),
    ("Int32", Kind::Signed, Some(4)),
    ("Int16", Kind::Signed, Some(2)),
    ("Int8", Kind::Signed, Some(1)),
    ("Float", Kind::Float, Some(4)),
    ("Double", Kind::Float, Some(8)),
];

pub(super) fn add(mut members: Members<'_>) -> Members<'_> {
    for &(name, kind, width) in TYPES {
        let both = [("LE", Order::Little), ("BE", Order::Big)];
        for &(suffix, order) in if width == Some(1) { &[("", Order::Little)][..] } else { &both } {
            let layout = Layout { kind, width, order };
            let (read, write) = (format!("read{name}{suffix}"), format!("write{name}{suffix}"));
            members = members
                .closure(&read, 0, move |this, arguments, context| {
                    layout.read(this, arguments, context)
                })
                .closure(&write, 1, move |this, arguments, context| {
                    layout.write(this, arguments, context)
                });
            for name in [read, write].iter().filter(|_| kind == Kind::Unsigned) {
                members = members.alias(&name.replace("UInt", "Uint"), name);
            }
        }
    }
    members
}

impl Layout {
    fn read(
        self,
        this: &JsValue,
        arguments: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let width = self.width(arguments, context)?;
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = field(this, arguments.get_or_undefined(0), width, context)?.read(|bytes| {
            match self.order {
                Order::Little => bytes.iter().rfold(0, append),
                Order::Big => bytes.iter().fold(0, append),
            }
        });
        let spare = 64 - 8 * width;
        Ok(match (self.kind, width) {
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits).into(),
            (Kind::Unsigned, 8) => JsBigInt::from(bits).into(),
            (Kind::Signed, 8) => JsBigInt::from(bits.cast_signed()).into(),
            (Kind::Unsigned, _) => bits.into(),
            (Kind::Signed, _) => ((bits << spare).cast_signed() >> spare).into(),
        })
    }

    fn write(
        self,
        this: &JsValue,
        arguments: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let place = arguments.get(1..).unwrap_or_default();
        let width = self.width(place, context)?;
        let bits = self.bits(arguments.get_or_undefined(0), width, context)?;
        let offset = place.get_or_undefined(0);
        let field = field(this, offset, width, context)?;
        match self.order {
            Order::Little => field.write(&bits.to_le_bytes(), context)?,
            Order::Big => field.write(&bits.to_be_bytes()[8 - width..], context)?,
        };
        Ok((offset.as_number().unwrap_or(0.0) as usize + width).into())
    }

    /// `place` is the offset and, if the method's name has no width, the width.
    fn width(self, place: &[JsValue], context: &mut Context) -> JsResult<usize> {
        if let Some(width) = self.width {
            return Ok(width);
        }
        errors::expect_number("offset", place.get_or_undefined(0), context)?;
        let width = place.get_or_undefined(1);
        match whole_number("byteLength", width, context)? {
            valid @ 1.0..=6.0 => Ok(valid as usize),
            _ => Err(errors::out_of_range("byteLength", ">= 1 and <= 6", width, context)),
        }
    }

    fn bits(self, value: &JsValue, width: usize, context: &mut Context) -> JsResult<u64> {
        let power = 8 * width - usize::from(self.kind == Kind::Signed);
        let most = (1i128 << power) - 1;
        let least = if self.kind == Kind::Signed { -most - 1 } else { 0 };
        let value = match (self.kind, width) {
            (Kind::Float, 4) => return Ok((value.to_number(context)? as f32).to_bits().into()),
            (Kind::Float, _) => return Ok(value.to_number(context)?.to_bits()),
            (_, 8) => {
                let message = "Cannot mix BigInt and other types, use explicit conversions";
                let integer =
                    value.as_bigint().ok_or_else(|| JsNativeError::typ().with_message(message))?;
                match integer.to_string().parse() {
                    Ok(integer) if (least..=most).contains(&integer) => return Ok(integer as u64),
                    _ => value.clone(),
                }
            }
            _ => match value.to_number(context)? {
                number if number < least as f64 || number > most as f64 => number.into(),
                number => return Ok(number as i64 as u64),
            },
        };
        let n = if width == 8 { "n" } else { "" };
        let range = match self.kind {
            _ if width <= 4 => format!(">= {least} and <= {most}"),
            Kind::Signed => format!(">= -(2{n} ** {power}{n}) and < 2{n} ** {power}{n}"),
            _ => format!(">= 0{n} and < 2{n} ** {power}{n}"),
        };
        Err(errors::out_of_range("value", &range, &value, context))
    }
}

/// The `width` bytes at `offset`.
fn field(
    this: &JsValue,
    offset: &JsValue,
    width: usize,
    context: &mut Context,
) -> JsResult<ByteView> {
    let view = receiver(this, context)?;
    let start = if offset.is_undefined() { 0.0 } else { whole_number("offset", offset, context)? };
    let last = view.len().checked_sub(width).ok_or_else(|| too_short(context))?;
    if !(0.0..=last as f64).contains(&start) {
        let range = format!(">= 0 and <= {last}");
        return Err(errors::out_of_range("offset", &range, &start.into(), context));
    }
    Ok(view.part(start as usize, start as usize + width))
}

fn too_short(context: &mut Context) -> JsError {
    let message = "Attempt to access memory outside buffer bounds";
    errors::range_error("ERR_BUFFER_OUT_OF_BOUNDS", message.into(), context)
}

/// An integer or an infinity.
fn whole_number(name: &str, value: &JsValue, context: &mut Context) -> JsResult<f64> {
    match errors::expect_number(name, value, context)? {
        number if number.floor() == number => Ok(number),
        _ => Err(errors::out_of_range(name, "an integer", value, context)),
    }
}
