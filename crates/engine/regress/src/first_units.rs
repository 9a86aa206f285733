//! Which code units a match can begin with, so that a search may skip the others.

use crate::bytesearch::ByteSet;
use crate::insn::{CompiledRegex, Insn};
use crate::matchers::{CharProperties, Utf16CharProperties};

/// The index that stands for every unit above Latin-1.
const WIDE: usize = 256;

/// Says nothing of a match at the very start of the text, where `^` holds.
#[derive(Debug)]
pub(crate) enum FirstUnits {
    /// A match may begin anywhere, even at the end.
    Any,
    None,
    Byte(u8),
    Set(Box<[bool; WIDE + 1]>),
}

impl FirstUnits {
    pub(crate) fn of(regex: &CompiledRegex) -> Self {
        let Some(set) = gather(regex) else { return Self::Any };
        let mut members = (0..=WIDE).filter(|&unit| set[unit]);
        match (members.next().map(u8::try_from), members.next()) {
            (None, _) => Self::None,
            (Some(Ok(byte)), None) => Self::Byte(byte),
            _ => Self::Set(Box::new(set)),
        }
    }

    /// The first offset in `text` at which a match may begin.
    #[inline]
    pub(crate) fn find_in_latin1(&self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Byte(byte) => memchr::memchr(*byte, text),
            _ => self.find_in(text),
        }
    }

    /// The same, for units of any width.
    #[inline]
    pub(crate) fn find_in<Unit: Copy + Into<usize>>(&self, text: &[Unit]) -> Option<usize> {
        let mut units = text.iter().map(|&unit| unit.into());
        match self {
            Self::Any => Some(0),
            Self::None => None,
            Self::Byte(byte) => units.position(|unit| unit == usize::from(*byte)),
            Self::Set(set) => units.position(|unit| set[unit.min(WIDE)]),
        }
    }
}

/// Follows every path to its first character. Gives nothing if one may have none.
fn gather(regex: &CompiledRegex) -> Option<[bool; WIDE + 1]> {
    let mut set = [false; WIDE + 1];
    let mut seen = vec![false; regex.insns.len()];
    let mut pending = vec![0];
    while let Some(ip) = pending.pop() {
        if std::mem::replace(&mut seen[ip], true) {
            continue;
        }
        match &regex.insns[ip] {
            &Insn::Char(code) => set[WIDE.min(code as usize)] = true,
            Insn::CharSet(codes) => {
                codes.iter().for_each(|&code| set[WIDE.min(code as usize)] = true);
            }
            Insn::AsciiBracket(bitmap) => {
                (0..=127).for_each(|byte| set[usize::from(byte)] |= bitmap.contains(byte));
            }
            &Insn::Bracket(index) => {
                for (code, member) in (0..).zip(&mut set) {
                    *member |= Utf16CharProperties::bracket(&regex.brackets[index], code);
                }
                set[WIDE] = true;
            }
            Insn::JustFail | Insn::StartOfLine { multiline: false } => {}
            Insn::StartOfLine { .. }
            | Insn::EndOfLine { .. }
            | Insn::WordBoundary { .. }
            | Insn::WordBoundaryUnicodeICase { .. }
            | Insn::BeginCaptureGroup(_)
            | Insn::EndCaptureGroup(_)
            | Insn::ResetCaptureGroup(_) => pending.push(ip + 1),
            &Insn::Jump { target }
            | &Insn::Lookahead { continuation: target, .. }
            | &Insn::Lookbehind { continuation: target, .. } => pending.push(target as usize),
            &Insn::Alt { secondary } => pending.extend([ip + 1, secondary as usize]),
            Insn::EnterLoop(fields) if fields.min_iters == 0 => {
                pending.extend([ip + 1, fields.exit as usize]);
            }
            Insn::Loop1CharBody { min_iters: 0, .. } => pending.extend([ip + 1, ip + 2]),
            // The end of a loop's body is followed by its exit.
            Insn::EnterLoop(_) | Insn::Loop1CharBody { .. } | Insn::LoopAgain { .. } => {
                pending.push(ip + 1);
            }
            _ => return None,
        }
    }
    Some(set)
}
