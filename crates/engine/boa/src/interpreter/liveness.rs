//! Which registers hold a value that will still be read.

use thin_vec::ThinVec;

use super::step::Register;
use crate::vm::opcode::{Address, IndexOperand, RegisterOperand};
use crate::vm::{CallFrame, CodeBlock, Instruction, InstructionIterator};

/// What an instruction's field refers to.
#[derive(Clone, Copy)]
pub(crate) enum Mention {
    Register(u32),
    Address(u32),
}

/// The type of a field of an instruction.
pub(crate) trait Field {
    #[inline]
    fn mention(&self, _visit: &mut dyn FnMut(Mention)) {}
}

macro_rules! plain_fields {
    ($($plain:ty),*) => { $(impl Field for $plain {})* };
}
plain_fields!(i8, i16, i32, u64, f32, f64, IndexOperand);

impl Field for RegisterOperand {
    fn mention(&self, visit: &mut dyn FnMut(Mention)) {
        visit(Mention::Register((*self).into()));
    }
}

/// Some instructions name registers by plain numbers. Taking another number for one is harmless.
impl Field for u32 {
    fn mention(&self, visit: &mut dyn FnMut(Mention)) {
        visit(Mention::Register(*self));
    }
}

impl Field for Address {
    fn mention(&self, visit: &mut dyn FnMut(Mention)) {
        visit(Mention::Address(self.as_u32()));
    }
}

impl<T: Field> Field for ThinVec<T> {
    fn mention(&self, visit: &mut dyn FnMut(Mention)) {
        self.iter().for_each(|field| field.mention(visit));
    }
}

/// A set of the first 128 registers. The others count as always live.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Registers(u128);

impl Registers {
    pub const ALL: Self = Self(u128::MAX);

    fn bit(register: u32) -> u128 {
        1_u128.checked_shl(register).unwrap_or(0)
    }

    pub fn may_contain(self, register: Register) -> bool {
        register.0 >= u128::BITS || self.0 & Self::bit(register.0) != 0
    }
}

/// An instruction, and what is known about it.
pub(super) struct Line {
    pub pc: u32,
    pub instruction: Instruction,
    /// Whether anything but the line before leads here.
    pub is_entry: bool,
    /// The registers whose values from before this line are read after it.
    pub kept: Registers,
    reads: u128,
    writes: u128,
    /// The registers whose values are read by this line or after it.
    live: u128,
    /// The line that an exception leads to.
    handler: Option<u32>,
    /// Its part of the list of all jumps.
    jumps: std::ops::Range<u32>,
}

impl Line {
    /// Adds the registers that it names to a set.
    pub fn note_registers(&self, named: &mut Registers) {
        named.0 |= self.reads | self.writes;
    }

    fn falls_through(&self) -> bool {
        use Instruction::{Jump, ReThrow, Return, Throw};
        !matches!(self.instruction, Jump { .. } | Return | Throw { .. } | ReThrow)
    }
}

pub(super) fn analyse(code: &CodeBlock) -> Vec<Line> {
    let (mut lines, mut jumps) = decode(code);
    let line_at = |lines: &[Line], pc: u32| lines.partition_point(|line| line.pc < pc);
    for jump in &mut jumps {
        *jump = line_at(&lines, *jump) as u32;
    }
    // Of two handlers that cover a line, the later one is the inner one.
    for handler in &code.handlers {
        let (start, end) = (handler.start.as_u32(), handler.handler().as_u32());
        let (start, end) = (line_at(&lines, start), line_at(&lines, end));
        for line in lines.get_mut(start..end).into_iter().flatten() {
            line.handler = Some(end as u32);
        }
    }
    let mut has_loop = false;
    for index in 0..lines.len() {
        let Line { jumps: own, handler, .. } = &lines[index];
        for to in jumps[own.start as usize..own.end as usize].iter().copied().chain(*handler) {
            has_loop |= to as usize <= index;
            if let Some(line) = lines.get_mut(to as usize) {
                line.is_entry = true;
            }
        }
    }
    while propagate(&mut lines, &jumps, implicit_reads(code)) && has_loop {}
    lines
}

/// The registers that the engine reads without an instruction naming them.
fn implicit_reads(code: &CodeBlock) -> u128 {
    u128::from(true) << CallFrame::UNDEFINED_REGISTER_INDEX
        | u128::from(code.is_async()) << CallFrame::PROMISE_CAPABILITY_PROMISE_REGISTER_INDEX
        | u128::from(code.is_async_generator()) << CallFrame::ASYNC_GENERATOR_OBJECT_REGISTER_INDEX
}

/// The lines, and the addresses of their jumps.
fn decode(code: &CodeBlock) -> (Vec<Line>, Vec<u32>) {
    use Instruction::{BitNot, LogicalNot, Neg, Pos, TypeOf};
    let (mut lines, mut jumps) = (Vec::with_capacity(code.bytecode.bytes.len() / 6), Vec::new());
    for (pc, _, instruction) in InstructionIterator::new(&code.bytecode) {
        let (mut reads, mut writes, first_jump) = (0, 0, jumps.len() as u32);
        // This one may leave its `dst` alone.
        let may_not_write = matches!(instruction, Instruction::TemplateLookup { .. });
        instruction.each_field(&mut |is_dst, mention| match mention {
            Mention::Register(dst) if is_dst && !may_not_write => writes |= Registers::bit(dst),
            Mention::Register(source) => reads |= Registers::bit(source),
            Mention::Address(to) => jumps.push(to),
        });
        if let TypeOf { .. } | LogicalNot { .. } | Neg { .. } | Pos { .. } | BitNot { .. } =
            instruction
        {
            writes = reads;
        }
        lines.push(Line {
            pc: pc as u32,
            instruction,
            is_entry: false,
            kept: Registers::default(),
            reads,
            writes,
            live: 0,
            handler: None,
            jumps: first_jump..jumps.len() as u32,
        });
    }
    (lines, jumps)
}

/// One pass from the last line to the first. Tells whether it changed anything.
fn propagate(lines: &mut [Line], jumps: &[u32], always: u128) -> bool {
    let mut changed = false;
    for index in (0..lines.len()).rev() {
        let line = &lines[index];
        let live_at = |to: u32| lines.get(to as usize).map_or(0, |line| line.live);
        let jumps = jumps[line.jumps.start as usize..line.jumps.end as usize].iter().copied();
        let following = line.falls_through().then_some(index as u32 + 1);
        let after = jumps.chain(following).fold(0, |live, to| live | live_at(to));
        let kept = after & !line.writes | line.handler.map_or(0, live_at) | always;
        let line = &mut lines[index];
        changed |= line.live != kept | line.reads;
        (line.kept, line.live) = (Registers(kept), kept | line.reads);
    }
    changed
}
