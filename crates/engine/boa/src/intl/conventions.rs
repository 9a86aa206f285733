//! Facts about common locales that Boa's ICU data lacks, from `scripts/locale-conventions.mjs`.
//!
//! In a pattern, `#` stands for the number, `-` for its sign and `¤` for a currency symbol. A `;`
//! parts the positive form from the negative, or the singular from the plural.

use std::collections::HashMap;
use std::sync::LazyLock;

use icu_locale::Locale;

type Facts = HashMap<&'static str, &'static str>;

static LOCALES: LazyLock<HashMap<&str, Facts>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("conventions.json")).expect("the conventions are valid")
});

fn base(key: &str) -> Option<&'static str> {
    LOCALES["en"].get(key).copied()
}

/// A fact about `locale`, if its language is in the table.
pub(super) fn fact(locale: &Locale, key: &str) -> Option<&'static str> {
    let language = LOCALES.get(locale.id.language.as_str())?;
    let tag = locale.id.region.map(|region| format!("{}-{region}", locale.id.language));
    let regional = tag.and_then(|tag| LOCALES.get(tag.as_str())?.get(key));
    regional.or_else(|| language.get(key)).copied().or_else(|| base(key))
}

/// A phrase. The table has those only in English.
pub(super) fn phrase(locale: &Locale, key: &str) -> Option<&'static str> {
    base(key).filter(|_| locale.id.language.as_str() == "en")
}

/// The number of digits in a currency's minor unit.
pub(crate) fn currency_digits(code: &str) -> u8 {
    base(&format!("digits {code}")).and_then(|digits| digits.parse().ok()).unwrap_or(2)
}
