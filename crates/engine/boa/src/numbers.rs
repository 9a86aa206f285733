//! Arithmetic whose rounding scripts can see: reading and writing digits, and parts of `Math`.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::JsString;
use crate::string::JsStr;

/// No number has more significant decimal digits than this.
const MOST_DIGITS: usize = 767;

/// The integer that `digits` spell, if there are some and all belong to `radix`.
pub(crate) fn parse_integer(digits: JsStr<'_>, radix: u32) -> Option<f64> {
    let value = |unit: u16| char::from_u32(unit.into())?.to_digit(radix);
    let append = |sum: u64, unit| sum.checked_mul(radix.into())?.checked_add(value(unit)?.into());
    if let Some(small) = digits.iter().try_fold(0, append) {
        return (!digits.is_empty()).then_some(small as f64);
    }
    let values: Vec<u8> =
        digits.iter().map(|unit| Some(value(unit)? as u8)).collect::<Option<_>>()?;
    // Even in binary, more digits than this are infinite, and they would take quadratic time.
    let significant = values.into_iter().skip_while(|&value| value == 0);
    let values: Vec<u8> = significant.take(f64::MAX_EXP as usize + 1).collect();
    BigUint::from_radix_be(&values, radix)?.to_f64()
}

/// `StringToNumber`
pub(crate) fn parse(text: &JsString) -> f64 {
    let text = text.trim();
    let unit = |index| text.code_unit_at(index).and_then(|unit| u8::try_from(unit).ok());
    let radix = match (unit(0), unit(1)) {
        (Some(b'0'), Some(b'b' | b'B')) => 2,
        (Some(b'0'), Some(b'o' | b'O')) => 8,
        (Some(b'0'), Some(b'x' | b'X')) => 16,
        // Boa's parser of decimals takes `-inf`, and a signed `infinity` in any case.
        (Some(b'+' | b'-'), Some(b'i' | b'I'))
            if text.as_str().get_expect(1..) != JsStr::latin1(b"Infinity") =>
        {
            return f64::NAN;
        }
        _ => return text.to_number(),
    };
    parse_integer(text.as_str().get_expect(2..), radix).unwrap_or(f64::NAN)
}

/// The first `count` digits of a finite number, and the power of ten of the first. Unlike Rust's
/// formatting, this rounds a half away from zero.
fn leading_digits(number: f64, count: usize) -> (String, i32) {
    let split = |count: usize, number: f64| {
        let text = format!("{:.*e}", count - 1, number.abs());
        let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
        (digits.replace('.', ""), exponent.parse().expect("an exponent is an integer"))
    };
    let may_be_half = split(count + 1, number).0.ends_with('5');
    if may_be_half {
        let (digits, exponent) = split(MOST_DIGITS, number);
        // Rust takes a half to the even digit, which is right if that is the next one up.
        if let [.., last @ (b'0' | b'2' | b'4' | b'6' | b'8'), b'5'] = digits.as_bytes()[..=count] {
            return (format!("{}{}", &digits[..count - 1], char::from(last + 1)), exponent);
        }
    }
    split(count, number)
}

fn sign(number: f64) -> &'static str {
    if number < 0.0 { "-" } else { "" }
}

/// `digits` with a point after the first `whole` of them, unless that is all.
fn with_point(digits: &str, whole: usize) -> String {
    let (whole, fraction) = digits.split_at(whole);
    if fraction.is_empty() { whole.into() } else { format!("{whole}.{fraction}") }
}

/// A finite number in the form `1.25e+3`, with `count` digits.
pub(crate) fn to_exponential(number: f64, count: usize) -> JsString {
    let (digits, exponent) = leading_digits(number, count);
    format!("{}{}e{exponent:+}", sign(number), with_point(&digits, 1)).into()
}

/// A finite number with `count` significant digits.
pub(crate) fn to_precision(number: f64, count: usize) -> JsString {
    let (digits, exponent) = leading_digits(number, count);
    let magnitude = match exponent {
        -6..0 => format!("0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
        0.. if (exponent as usize) < count => with_point(&digits, exponent as usize + 1),
        _ => return to_exponential(number, count),
    };
    format!("{}{magnitude}", sign(number)).into()
}

/// `Math.exp`. For 1, fdlibm gives the number just above `Math.E`.
pub(crate) fn exp(power: f64) -> f64 {
    if power == 1.0 { std::f64::consts::E } else { libm::exp(power) }
}

/// `Math.hypot`, by Kahan's summation of squares that are scaled so as not to overflow.
pub(crate) fn hypotenuse(sides: &[f64]) -> f64 {
    let longest = sides.iter().fold(0.0, |longest, side| side.abs().max(longest));
    if longest.is_infinite() {
        return longest;
    }
    let scale = if longest == 0.0 { 1.0 } else { longest };
    let (sum, _) = sides.iter().fold((0.0, 0.0), |(sum, excess), side| {
        let square = (side / scale) * (side / scale) - excess;
        (sum + square, (sum + square) - sum - square)
    });
    f64::sqrt(sum) * scale
}
