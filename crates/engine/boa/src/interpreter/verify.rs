//! Checks what the routines take on trust about a function's steps. It runs with debug assertions.

use super::liveness::Line;
use super::step::{Action, Input, Operand, Register, Step, Target};
use crate::vm::{CodeBlock, Constant};

/// # Panics
///
/// If a step could lead a routine outside its frame or its code.
pub(super) fn verify(steps: &[Step], lines: &[Line], code: &CodeBlock) {
    let starts_step = |pc| steps.binary_search_by_key(&pc, |step| step.pc).is_ok();
    assert!(steps.is_sorted_by(|a, b| a.pc < b.pc), "steps are out of order");
    assert!(matches!(steps.last(), Some(Step { action: Action::Other, .. })), "steps have no end");
    for line in lines.iter().filter(|line| line.is_entry) {
        assert!(starts_step(line.pc), "something jumps to {}, inside a step", line.pc);
    }
    for (index, step) in steps[..steps.len() - 1].iter().enumerate() {
        let starts_line = lines.binary_search_by_key(&step.pc, |line| line.pc).is_ok();
        assert!(starts_line, "{step:?} starts inside an instruction");
        if let Some(fault) = fault(step, index, steps, code) {
            panic!("{step:?} {fault}, in {}", code.name().to_std_string_lossy());
        }
    }
}

fn fault(step: &Step, index: usize, steps: &[Step], code: &CodeBlock) -> Option<&'static str> {
    let (registers, constants) = operands(step);
    let (distance, size) = (step.to as isize, size_of::<Step>() as isize);
    let to = index.checked_add_signed(distance / size).filter(|_| distance % size == 0);
    let to = to.and_then(|to| steps.get(to));
    match step.action {
        Action::Other => None,
        _ if registers.iter().any(|register| register.0 >= code.register_count) => {
            Some("uses a register that its frame lacks")
        }
        _ if constants > 1 || step.constant.is_object() => Some("cannot hold its constants"),
        _ if step.jumps() && to.is_none() => Some("jumps to no step"),
        Action::Repeat if !matches!(to, Some(Step { action: Action::Loop, .. })) => {
            Some("repeats no loop")
        }
        Action::Closure(index) => {
            let is_code = matches!(code.constants.get(index as usize), Some(Constant::Function(_)));
            (!is_code).then_some("makes a closure of no function")
        }
        _ => None,
    }
}

/// The registers that a step reads or writes, and the number of its constants.
fn operands(step: &Step) -> (Vec<Register>, usize) {
    let mut registers = match step.action {
        Action::Arguments { first, count, with_this } => {
            vec![Register(first.0.wrapping_sub(with_this.into())), Register(first.0 + count - 1)]
        }
        Action::IteratorAnswered { kind, result } => vec![kind, result],
        Action::Resumed { kind, value } => vec![kind, value],
        _ => Vec::new(),
    };
    if let Target::Register(register) = step.target {
        registers.push(register);
    }
    let mut constants = 0;
    { step.action }.each_input(|input| match input {
        Input::Register(register) => registers.push(*register),
        Input::Operand(Operand::Constant) => constants += 1,
        Input::Operand(operand) => registers.extend(operand.register()),
    });
    (registers, constants)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faulty_steps_are_found() {
        let mut code = CodeBlock::new("f".into(), 0, false);
        code.register_count = 2;
        let check = |action, to| {
            let steps = [Step { action, to, ..Step::other(0) }, Step::other(1)];
            fault(&steps[0], 0, &steps, &code)
        };
        let next = size_of::<Step>() as i32;
        assert_eq!(check(Action::TypeOf(Register(1)), 0), None);
        assert_eq!(check(Action::Jump, next), None);
        for (action, to) in [
            (Action::TypeOf(Register(2)), 0),
            (Action::Arguments { first: Register(1), count: 2, with_this: false }, 0),
            (Action::Arguments { first: Register(0), count: 1, with_this: true }, 0),
            (Action::SetElement(Register(0), Operand::Constant, Operand::Constant), 0),
            (Action::Jump, next + 8),
            (Action::Jump, -next),
            (Action::Repeat, next),
            (Action::Closure(0), 0),
        ] {
            assert!(check(action, to).is_some(), "{action:?} to {to}");
        }
    }
}
