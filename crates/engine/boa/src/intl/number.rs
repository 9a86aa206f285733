//! Formats a number in each notation and style.

use fixed_decimal::{Decimal, FloatPrecision, Sign};
use icu_decimal::CompactDecimalFormatter;

use super::conventions::{fact, phrase};
use super::parts::{LITERAL, Part, Parts};
use super::unsupported;
use crate::builtins::intl::number_format::{
    CurrencyDisplay, CurrencySign, Formatter, NumberFormat, Style, UnitFormatOptions,
    js_string_to_fixed_decimal,
};
use crate::value::PreferredType;
use crate::{Context, JsNativeError, JsResult, JsString, JsValue};

/// An Intl mathematical value.
pub(crate) enum Number {
    Finite(Decimal),
    Infinite(Sign),
    Nan,
}

impl Number {
    pub(crate) fn new(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        let value = value.to_primitive(context, PreferredType::Number)?;
        if let Some(integer) = value.as_bigint() {
            let exact = Decimal::try_from_str(&integer.to_string());
            let too_long = |_| JsNativeError::range().with_message("BigInt is too long to format");
            return Ok(Self::Finite(exact.map_err(too_long)?));
        }
        let number = value.to_number(context)?;
        let exact = value.as_string().filter(|_| number.is_finite());
        let decimal = exact.as_ref().and_then(js_string_to_fixed_decimal);
        Ok(
            match decimal.or_else(|| Decimal::try_from_f64(number, FloatPrecision::RoundTrip).ok())
            {
                Some(decimal) => Self::Finite(decimal),
                None if number.is_nan() => Self::Nan,
                None => Self::Infinite(if number < 0.0 { Sign::Negative } else { Sign::None }),
            },
        )
    }
}

fn is_sign(part: &Part) -> bool {
    matches!(part.kind, "minusSign" | "plusSign")
}

/// Of two forms parted by `;`, the first if `first` holds.
pub(super) fn form(forms: &str, first: bool) -> &str {
    forms.split_once(';').map_or(forms, |(one, other)| if first { one } else { other })
}

/// Fills in a pattern. Its words are parts of the given kind, and `symbol` replaces `¤`.
pub(super) fn fill(pattern: &str, number: &Parts, words: &'static str, symbol: &str) -> Parts {
    let mut parts = Parts::default();
    let has_own_sign = pattern.contains(['-', '(']) && words != "unit";
    // A symbol that is spelt in letters does not touch the digits.
    let gap = |letter: Option<char>, marks: &str| {
        let has_digits = number.list.iter().any(|part| part.kind == "integer");
        if has_digits && letter.is_some_and(char::is_alphabetic) && pattern.contains(marks) {
            "\u{a0}"
        } else {
            ""
        }
    };
    for mark in pattern.chars() {
        let in_words = parts.list.last().is_some_and(|part| part.kind == words);
        match mark {
            '#' => parts.extend(number.list.iter().filter(|part| !(has_own_sign && is_sign(part)))),
            '-' if has_own_sign => parts.extend(number.list.iter().filter(|part| is_sign(part))),
            '¤' => {
                parts.push(LITERAL, gap(symbol.chars().next(), "#¤"));
                parts.push("currency", symbol);
                parts.push(LITERAL, gap(symbol.chars().last(), "¤#"));
            }
            _ if mark.is_whitespace() && !(in_words && mark == ' ') => {
                parts.push(LITERAL, mark.encode_utf8(&mut [0; 4]))
            }
            _ => parts.push(words, mark.encode_utf8(&mut [0; 4])),
        }
    }
    parts
}

impl NumberFormat {
    pub(crate) fn format(&self, number: Number) -> JsResult<Parts> {
        let (parts, is_one) = match number {
            Number::Finite(value) => self.finite(value),
            Number::Infinite(sign) => {
                (self.symbol(Decimal::from(1).with_sign(sign), "infinity", "∞"), false)
            }
            Number::Nan => (
                self.symbol(Decimal::from(0), "nan", fact(&self.locale, "nan").unwrap_or("NaN")),
                false,
            ),
        };
        self.styled(parts, is_one)
    }

    /// Also tells whether the number reads as exactly one.
    pub(super) fn finite(&self, mut value: Decimal) -> (Parts, bool) {
        if self.unit_options.style() == Style::Percent {
            value.multiply_pow10(2);
        }
        let scaled = |exponent: i16| {
            let mut scaled = value.clone();
            scaled.multiply_pow10(-exponent);
            scaled.trim_start();
            self.digit_options.format_fixed_decimal(&mut scaled);
            scaled.with_sign_display(self.sign_display)
        };
        // Rounding may carry into the next exponent.
        let first = self.exponent(value.nonzero_magnitude_start());
        let exponent = self.exponent(scaled(first).nonzero_magnitude_start() + first);
        let value = scaled(exponent);
        (self.with_exponent(&value, exponent), exponent == 0 && value.absolute.to_string() == "1")
    }

    fn exponent(&self, magnitude: i16) -> i16 {
        match &self.formatter {
            Formatter::Standard(_) => 0,
            Formatter::Scientific(_) => magnitude,
            Formatter::Engineering(_) => magnitude.div_euclid(3) * 3,
            Formatter::Compact { inner, .. } => {
                inner.compact_exponent_for_magnitude(magnitude).into()
            }
        }
    }

    fn with_exponent(&self, value: &Decimal, exponent: i16) -> Parts {
        match &self.formatter {
            Formatter::Standard(digits) => Parts::of(&digits.format(value)),
            Formatter::Scientific(digits) | Formatter::Engineering(digits) => {
                let mut parts = Parts::of(&digits.format(value));
                parts.push("exponentSeparator", "E");
                for part in Parts::of(&digits.format(&exponent.into())).list {
                    let kind = if is_sign(&part) { "exponentMinusSign" } else { "exponentInteger" };
                    parts.push(kind, &part.text);
                }
                parts
            }
            Formatter::Compact { inner, .. } => compact(inner, value, exponent as u8),
        }
    }

    /// A symbol with the sign that `stand_in` would have.
    fn symbol(&self, stand_in: Decimal, kind: &'static str, symbol: &str) -> Parts {
        let digits = self.with_exponent(&stand_in.with_sign_display(self.sign_display), 0);
        let mut parts = Parts::default();
        parts.extend(digits.list.iter().filter(|part| is_sign(part)));
        parts.push(kind, symbol);
        parts
    }

    fn styled(&self, number: Parts, is_one: bool) -> JsResult<Parts> {
        let text = |name: JsString| name.to_std_string_escaped();
        let has = |kind: &str| number.list.iter().any(|part| part.kind == kind);
        let signed = |key: &str, what: &str| {
            let forms = fact(&self.locale, key).ok_or_else(|| unsupported(what, &self.locale))?;
            JsResult::Ok(form(forms, !has("minusSign") && !has("plusSign")))
        };
        let counted = |key: String, what: String, words| {
            let forms =
                phrase(&self.locale, &key).ok_or_else(|| unsupported(&what, &self.locale))?;
            Ok(fill(form(forms, is_one), &number, words, ""))
        };
        match &self.unit_options {
            UnitFormatOptions::Decimal => Ok(number),
            UnitFormatOptions::Percent => {
                Ok(fill(signed("percent", "style 'percent'")?, &number, "percentSign", ""))
            }
            UnitFormatOptions::Unit { unit, display } => {
                let (unit, width) = (text(unit.to_js_string()), text(display.to_js_string()));
                counted(format!("{width} {unit}"), format!("unit '{unit}'"), "unit")
            }
            UnitFormatOptions::Currency { currency, display, sign } => {
                let code = text(currency.to_js_string());
                let usual = || fact(&self.locale, &code);
                let symbol = match display {
                    CurrencyDisplay::Code => None,
                    CurrencyDisplay::Symbol => usual(),
                    CurrencyDisplay::NarrowSymbol => {
                        fact(&self.locale, &format!("narrow {code}")).or_else(usual)
                    }
                    CurrencyDisplay::Name => {
                        let what = format!("currencyDisplay 'name' with {code}");
                        return counted(format!("name {code}"), what, "currency");
                    }
                };
                let in_brackets = *sign == CurrencySign::Accounting && !has("plusSign");
                let key = if in_brackets { "accounting" } else { "standard" };
                Ok(fill(
                    signed(key, "style 'currency'")?,
                    &number,
                    LITERAL,
                    symbol.unwrap_or(&code),
                ))
            }
        }
    }
}

fn compact(formatter: &CompactDecimalFormatter, value: &Decimal, exponent: u8) -> Parts {
    let untyped = match formatter.format_with_exponent(value, exponent) {
        Ok(formatted) => Parts::of(&formatted),
        Err(_) => Parts::of(&formatter.format(value)),
    };
    // ICU4X marks the digits, and leaves the word for the exponent as plain text.
    let mut parts = Parts::default();
    for Part { kind, text } in &untyped.list {
        let word = if *kind == LITERAL { text.trim_start() } else { "" };
        parts.push(kind, &text[..text.len() - word.len()]);
        parts.push("compact", word);
    }
    parts
}
