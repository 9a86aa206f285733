//! Finds a common string by its text, in a hash table that is laid out at compile time.

use crate::common::RAW_STATICS;
use crate::{JsStr, JsStrVariant, StaticString};

/// Most slots are vacant, so that a miss seldom compares any text.
const BITS: u32 = 12;
const SLOTS: usize = 1 << BITS;
const VACANT: u16 = u16::MAX;

/// Positions in `RAW_STATICS`. A string whose slot is taken has the next vacant one.
static TABLE: [u16; SLOTS] = {
    assert!(RAW_STATICS.len() < SLOTS / 4);
    let (mut table, mut position) = ([VACANT; SLOTS], 0);
    while position < RAW_STATICS.len() {
        let mut slot = slot_of(RAW_STATICS[position].str);
        while table[slot] != VACANT {
            slot = (slot + 1) % SLOTS;
        }
        table[slot] = position as u16;
        position += 1;
    }
    table
};

/// Hashes the length and three units, which is the same for either encoding.
#[inline]
const fn slot_of(text: JsStr<'_>) -> usize {
    let Some(last) = text.len().checked_sub(1) else { return 0 };
    let sample = match text.variant() {
        JsStrVariant::Latin1(it) => [last as u8, it[0], it[last / 2], it[last]],
        JsStrVariant::Utf16(it) => [last as u8, it[0] as u8, it[last / 2] as u8, it[last] as u8],
    };
    (u32::from_le_bytes(sample).wrapping_mul(0x9E37_79B9) >> (u32::BITS - BITS)) as usize
}

#[inline]
pub(crate) fn find(text: &JsStr<'_>) -> Option<&'static StaticString> {
    let mut slot = slot_of(*text);
    loop {
        let candidate = RAW_STATICS.get(usize::from(TABLE[slot]))?;
        if candidate.str == *text {
            return Some(candidate);
        }
        slot = (slot + 1) % SLOTS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::StaticJsStrings;

    #[test]
    fn each_common_string_is_found_in_either_encoding() {
        for common in &RAW_STATICS {
            let mut units: Vec<u16> = common.str.iter().collect();
            assert_eq!(find(&common.str), Some(common));
            assert_eq!(find(&JsStr::utf16(&units)), Some(common));
            units.push(0x100);
            assert_eq!(find(&JsStr::utf16(&units)), None);
        }
    }

    #[test]
    fn a_constant_points_into_the_one_table() {
        let found = find(&JsStr::latin1(b"length")).unwrap();
        assert!(std::ptr::addr_eq(StaticJsStrings::LENGTH.ptr.as_ptr(), found));
    }
}
