//! Joins neighbouring steps, so that values skip the registers that only pass them on.

use super::arithmetic::TypeName;
use super::liveness::{Line, Registers};
use super::step::{Action, Input, Operand, Register, Returned, Step, Target};
use crate::vm::{CallFrame, Instruction};

const UNDEFINED: Operand = Operand::Register(Register(CallFrame::UNDEFINED_REGISTER_INDEX as u32));

pub(super) struct Fuser {
    steps: Vec<Step>,
    /// Something jumps to this step, so it cannot be joined to earlier ones.
    last_entry: usize,
    /// Whether the last step is a `CheckReturn`.
    checks_return: bool,
    /// The registers named so far. The others are still undefined, unless something jumps back.
    named: Registers,
    /// Whether the last step only makes one of those others undefined.
    is_idle: bool,
}

impl Fuser {
    pub fn new(lines: usize) -> Self {
        let (steps, named) = (Vec::with_capacity(lines + 1), Registers::default());
        Self { steps, last_entry: 0, checks_return: false, named, is_idle: false }
    }

    pub fn add(&mut self, mut step: Step, line: &Line) {
        if line.is_entry {
            self.last_entry = self.steps.len();
            self.named = Registers::ALL;
        }
        // `Return` does that check itself, in its usual case.
        let is_checked = self.checks_return && matches!(step.action, Action::Return(_));
        if (is_checked || self.is_idle) && !line.is_entry {
            step.pc = self.steps.pop().map_or(step.pc, |needless| needless.pc);
        }
        self.checks_return = matches!(line.instruction, Instruction::CheckReturn);
        self.is_idle = matches!((step.action, step.target),
            (Action::Load(UNDEFINED), Target::Register(to)) if !self.named.may_contain(to));
        line.note_registers(&mut self.named);
        if self.is_idle {
            return self.steps.push(step);
        }
        // Whether the step's inputs are still as `line` knows them. Joining may bring in others.
        let mut kept = Some(line.kept);
        while let Some(count) = join(&self.steps[self.last_entry..], &mut step, &mut kept) {
            let first = self.steps.len() - count;
            step.pc = self.steps[first].pc;
            self.steps.truncate(first);
        }
        self.steps.push(step);
    }

    /// The steps, and one more at `end` so that each has a next.
    pub fn finish(mut self, end: u32) -> Box<[Step]> {
        self.steps.push(Step::other(end));
        self.steps.into()
    }
}

/// Makes `step` also do what the last of the `earlier` ones do, and tells how many those are.
///
/// `kept` holds the registers whose values from before the step are read after it.
fn join(earlier: &[Step], step: &mut Step, kept: &mut Option<Registers>) -> Option<usize> {
    let last = earlier.last()?;
    // A register through which the last step hands its value to this one, and to no other.
    let passed = match (last.target, *kept) {
        (Target::Register(register), Some(kept)) if !kept.may_contain(register) => Some(register),
        _ => None,
    };
    if let Some(count) = join_pattern(earlier, step, passed) {
        *kept = None;
        return Some(count);
    }
    if let (Action::Load(original), Some(copy)) = (last.action, passed) {
        return read_original(step, copy, original, last).map(|()| 1);
    }
    None
}

fn join_pattern(earlier: &[Step], step: &mut Step, passed: Option<Register>) -> Option<usize> {
    use Action::*;
    let (last, before) = earlier.split_last()?;
    let is_passed = |register: Option<Register>| passed.is_some() && register == passed;
    let redirect =
        |step: &mut Step| (step.action, step.constant) = (last.action, last.constant.clone());
    match (last.action, last.target, step.action, step.target) {
        // The value goes straight to where this step would put it.
        (_, _, Load(source), _) if is_passed(source.register()) => redirect(step),
        (_, _, Truthy(tested, true), Target::JumpIf(_)) if is_passed(Some(tested)) => {
            redirect(step)
        }
        (_, Target::Stack, Pop, _) => redirect(step),
        (Load(source), Target::Accumulator, Return(Returned::Accumulator), _) => {
            (step.action, step.constant) =
                (Return(Returned::Operand(source)), last.constant.clone());
        }
        (Pop, Target::Accumulator, Return(Returned::Accumulator), _) => {
            step.action = Return(Returned::Popped);
        }
        (Variable(place), _, Property(object, site), _) if is_passed(Some(object)) => {
            step.action = VariableProperty(place, site);
        }
        (Argument(index), _, Initialize(place, source), _) if is_passed(source.register()) => {
            step.action = Capture(index, place);
        }
        (Load(UNDEFINED), Target::Stack, Load(_) | Variable(_) | Global(_), Target::Stack) => {
            step.target = Target::Callee;
        }
        (Load(this), Target::Stack, Load(Operand::Last(method)), Target::Stack) => {
            let look_up = before.last().filter(|step| step.target == Target::Register(method))?;
            let Property(object, site) = look_up.action else { return None };
            if this.register() != Some(object) || object == method {
                return None;
            }
            (step.action, step.target) = (Method(this, site), Target::Nowhere);
            return Some(2);
        }
        (TypeOf(value), _, Identical(name, Operand::Constant, wanted), _)
        | (TypeOf(value), _, Equal(name, Operand::Constant, wanted), _)
            if is_passed(Some(name)) =>
        {
            step.action = HasType(value, TypeName::parse(&step.constant)?, wanted);
        }
        (This, Target::Register(this), Argument(0), Target::Register(first))
            if first.0 == this.0 + 1 =>
        {
            step.action = Arguments { first, count: 1, with_this: true };
            step.target = Target::Nowhere;
        }
        (Argument(0), Target::Register(first), Argument(1), Target::Register(next))
            if next.0 == first.0 + 1 =>
        {
            step.action = Arguments { first, count: 2, with_this: false };
            step.target = Target::Nowhere;
        }
        (Arguments { first, count, with_this }, _, Argument(index), Target::Register(next))
            if index == count && next.0 == first.0 + count =>
        {
            step.action = Arguments { first, count: count + 1, with_this };
            step.target = Target::Nowhere;
        }
        // The kind of resumption is popped first.
        (Pop, Target::Register(value), FirstCase(kind), _) => {
            let first = before.last().filter(|step| matches!(step.action, Pop))?;
            (first.target == Target::Register(kind) && kind != value).then_some(())?;
            step.action = Resumed { kind, value };
            return Some(2);
        }
        _ => return None,
    }
    Some(1)
}

/// Has `step` read `original`, which `load` was to copy into `copy` for it.
fn read_original(step: &mut Step, copy: Register, original: Operand, load: &Step) -> Option<()> {
    let (mut action, mut replaced, mut refused) = (step.action, 0, false);
    action.each_input(|input| match input {
        Input::Register(register) if *register == copy => {
            replaced += 1;
            *register = original.register().unwrap_or(copy);
            refused |= original == Operand::Constant;
        }
        Input::Operand(operand) if operand.register() == Some(copy) => {
            replaced += 1;
            *operand = original;
        }
        Input::Operand(operand) => refused |= *operand == original && original == Operand::Constant,
        Input::Register(_) => {}
    });
    if replaced != 1 || refused {
        return None;
    }
    step.action = action;
    if original == Operand::Constant {
        step.constant = load.constant.clone();
    }
    Some(())
}
