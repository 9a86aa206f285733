//! Base64 as Node reads it, in buffers and in `data:` URLs.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// Takes either alphabet, skips what is no digit, and stops at padding.
pub fn decode(mut digits: Vec<u8>) -> Vec<u8> {
    digits.truncate(memchr::memchr(b'=', &digits).unwrap_or(digits.len()));
    decode_digits(&digits).unwrap_or_else(|| {
        digits.retain_mut(|digit| {
            *digit = match *digit {
                b'-' => b'+',
                b'_' => b'/',
                other => other,
            };
            digit.is_ascii_alphanumeric() || matches!(digit, b'+' | b'/')
        });
        digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
        decode_digits(&digits).unwrap_or_default()
    })
}

/// Decodes standard base64 digits that have no padding.
pub fn decode_digits(digits: &[u8]) -> Option<Vec<u8>> {
    const CONFIG: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone);
    const ENGINE: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, CONFIG);
    ENGINE.decode(digits).ok()
}
