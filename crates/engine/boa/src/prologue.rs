//! Pushing the frame and the scopes of a function that is bytecode.

use crate::builtins::function::OrdinaryFunction;
use crate::environments::{FunctionSlots, ThisBindingStatus};
use crate::vm::{CallFrame, CallFrameFlags, CodeBlock, Constant, InstructionIterator, Opcode};
use crate::{Context, JsObject};

/// What every call of one function starts with.
pub(crate) struct Prologue {
    flags: CallFrameFlags,
    /// Whether there is more to it than the frame.
    is_long: bool,
    needs_object_this: bool,
    scope: Option<Scope>,
}

/// The environment of a function's own variables, with their number.
enum Scope {
    /// Nothing asks it for `this`, `super` or `new.target`, and no `eval` adds to it.
    Plain(u32),
    /// Arrow functions ask it for `this`, and for no more.
    WithThis(u32),
    Full(u32),
}

impl Prologue {
    pub(crate) fn new(code: &CodeBlock) -> Self {
        let has_this = !code.this_mode.is_lexical() && !code.is_derived_constructor();
        let scope = code.has_function_scope().then(|| {
            let size = function_scope(code).num_bindings_non_local();
            if code.is_derived_constructor() || code.reads_this() && needs_function(code) {
                Scope::Full(size)
            } else if has_this && code.reads_this() {
                Scope::WithThis(size)
            } else {
                Scope::Plain(size)
            }
        });
        let needs_object_this = has_this && code.reads_this() && !code.strict();
        Self {
            flags: if has_this {
                CallFrameFlags::THIS_VALUE_CACHED
            } else {
                CallFrameFlags::empty()
            },
            is_long: needs_object_this || scope.is_some() || code.has_binding_identifier(),
            needs_object_this,
            scope,
        }
    }
}

/// Whether `code`, or an arrow function in it, uses `eval`, `super` or `new.target`.
fn needs_function(code: &CodeBlock) -> bool {
    use Opcode::{CallEval, CallEvalSpread, GetFunctionObject, NewTarget};
    let mut pending = vec![code];
    while let Some(code) = pending.pop() {
        let mut opcodes = InstructionIterator::new(&code.bytecode).map(|(_, opcode, _)| opcode);
        if opcodes.any(|opcode| {
            matches!(opcode, CallEval | CallEvalSpread | NewTarget | GetFunctionObject)
        }) {
            return true;
        }
        pending.extend(code.constants.iter().filter_map(|constant| match constant {
            Constant::Function(inner) if inner.this_mode.is_lexical() && inner.reads_this() => {
                Some(&**inner)
            }
            _ => None,
        }));
    }
    false
}

fn function_scope(code: &CodeBlock) -> boa_ast::scope::Scope {
    code.constant_scope(code.has_binding_identifier().into())
}

/// Pushes the frame for the call on the stack, if `callee` is bytecode and the call cannot fail.
///
/// # Safety
///
/// The stack must end in a `this`, a function and `argument_count` arguments.
#[inline(always)]
pub(crate) unsafe fn try_enter(
    callee: &JsObject,
    argument_count: usize,
    flags: CallFrameFlags,
    context: &mut Context,
) -> bool {
    // SAFETY: entering runs no script, and so leaves the function as it is.
    let Some(function) = (unsafe { callee.glance_at::<OrdinaryFunction>() }) else { return false };
    if function.code.is_class_constructor() || !context.has_room_for_frame() {
        return false;
    }
    // SAFETY: the caller vouches for the stack.
    unsafe { enter((callee, function), argument_count, flags, None, context) };
    true
}

/// Pushes the frame and the scopes of `callee`, whose call is on the stack. The function named
/// there may be a bound function or a proxy that led to it.
///
/// # Safety
///
/// The stack must end in a `this`, a function and `argument_count` arguments.
#[inline(always)]
pub(crate) unsafe fn enter(
    (callee, function): (&JsObject, &OrdinaryFunction),
    argument_count: usize,
    flags: CallFrameFlags,
    new_target: Option<&JsObject>,
    context: &mut Context,
) {
    let (vm, program) = (&mut context.vm, function.code.program());
    vm.clear_return_value();
    if vm.frames.len() == vm.frames.capacity() {
        grow(&mut vm.frames);
    }
    let rp = vm.stack.push_registers(function.code.register_count);
    let (code, environments) = (function.code.clone(), function.environments.clone());
    let mut frame = CallFrame::new(code, None, environments, function.realm.clone());
    frame.argument_count = argument_count as u32;
    (frame.fp, frame.rp) = (rp - frame.argument_count - CallFrame::FUNCTION_PROLOGUE, rp);
    frame.env_fp = frame.environments.len() as u32;
    (frame.flags, frame.resume) = (flags | program.prologue.flags, program.start());
    // SAFETY: there is room. `push` would build the frame elsewhere and then copy it.
    unsafe {
        let depth = vm.frames.len();
        vm.frames.as_mut_ptr().add(depth).write(frame);
        vm.frames.set_len(depth + 1);
    }
    if program.prologue.is_long {
        finish(&program.prologue, callee, new_target, context);
    }
}

#[cold]
#[inline(never)]
extern "C" fn grow(frames: &mut Vec<CallFrame>) {
    frames.reserve(1);
}

#[inline(never)]
fn finish(
    prologue: &Prologue,
    callee: &JsObject,
    new_target: Option<&JsObject>,
    context: &mut Context,
) {
    if prologue.needs_object_this
        && !context.vm.stack.stack[context.vm.frame().this_index()].is_object()
    {
        make_this_an_object(context);
    }
    if context.vm.frame().code_block.has_binding_identifier() {
        bind_own_name(callee, context.vm.frame_mut());
    }
    match prologue.scope {
        Some(Scope::Plain(size)) => context.vm.frame_mut().push_scope(size),
        Some(Scope::WithThis(size)) => push_scope_with_this(size, context),
        Some(Scope::Full(size)) => push_full_scope(size, callee, new_target, context),
        None => {}
    }
}

#[inline(never)]
fn make_this_an_object(context: &mut Context) {
    let this = context.vm.stack.get_this(context.vm.frame());
    let boxed = (!this.is_null_or_undefined()).then(|| this.to_object(context).ok()).flatten();
    let this = boxed.unwrap_or_else(|| context.realm().global_this().clone());
    if let Some(frame) = context.vm.frames.last() {
        context.vm.stack.set_this(frame, this.into());
    }
}

#[inline(never)]
fn bind_own_name(callee: &JsObject, frame: &mut CallFrame) {
    frame.environments.push_lexical(1, frame.realm.environment());
    if let Some(scope) = frame.environments.innermost() {
        scope.set(0, callee.clone().into());
    }
}

#[inline(never)]
fn push_scope_with_this(size: u32, context: &mut Context) {
    let this = context.vm.stack.get_this(context.vm.frame());
    let frame = context.vm.frame_mut();
    frame.environments.push_this(this, size, frame.realm.environment());
}

#[inline(never)]
fn push_full_scope(
    size: u32,
    callee: &JsObject,
    new_target: Option<&JsObject>,
    context: &mut Context,
) {
    let Some(frame) = context.vm.frames.last_mut() else { return };
    let this = if frame.code_block.this_mode.is_lexical() {
        ThisBindingStatus::Lexical
    } else if frame.has_this_value_cached() {
        ThisBindingStatus::Initialized(context.vm.stack.get_this(frame))
    } else {
        ThisBindingStatus::Uninitialized
    };
    let slots = FunctionSlots::new(this, callee.clone(), new_target.cloned());
    let scope = function_scope(&frame.code_block);
    frame.environments.push_function(scope, size, slots, frame.realm.environment());
}

impl CallFrame {
    /// Enters a scope with this many variables.
    #[inline(never)]
    pub(crate) fn push_scope(&mut self, size: u32) {
        self.environments.push_lexical(size, self.realm.environment());
    }
}

impl Context {
    /// Whether `check_runtime_limits` would pass.
    #[inline(always)]
    fn has_room_for_frame(&self) -> bool {
        let (vm, limits) = (&self.vm, &self.vm.runtime_limits);
        !vm.interrupt.is_set()
            && vm.frames.len() <= limits.recursion_limit()
            && vm.stack.len() < limits.stack_size_limit()
    }
}
