//! Hashes text in the same way for either encoding.

use std::hash::Hasher;

#[inline]
pub(crate) fn hash_units<U: Copy + Into<u64>>(units: &[U], state: &mut impl Hasher) {
    let pack = |units: &[U]| units.iter().fold(0, |word, &unit| word << 16 | unit.into());
    let (fours, rest) = units.as_chunks::<4>();
    state.write_usize(units.len());
    for four in fours {
        state.write_u64(pack(four));
    }
    state.write_u64(pack(rest));
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, RandomState};

    use crate::JsStr;

    #[test]
    fn encodings_agree_and_every_unit_counts() {
        let state = RandomState::new();
        for length in 0..10 {
            let bytes = &b"abcdefgh\xe9j"[..length];
            let mut units: Vec<u16> = bytes.iter().map(|&byte| byte.into()).collect();
            let hash = state.hash_one(JsStr::latin1(bytes));
            assert_eq!(state.hash_one(JsStr::utf16(&units)), hash);
            for index in 0..length {
                units[index] ^= 0x8000;
                assert_ne!(state.hash_one(JsStr::utf16(&units)), hash);
                units[index] ^= 0x8000;
            }
        }
    }
}
