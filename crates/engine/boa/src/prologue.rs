//! Pushing the frame and the scopes of a function that is bytecode.

use crate::builtins::OrdinaryObject;
use crate::builtins::function::OrdinaryFunction;
use crate::environments::{FunctionSlots, ThisBindingStatus};
use crate::interpreter::Program;
use crate::known_names::Known;
use crate::lent::Lent;
use crate::vm::{CallFrame, CallFrameFlags, CodeBlock, Constant, InstructionIterator, Opcode};
use crate::{Context, JsObject};

/// What every call of one function starts with.
pub(crate) struct Prologue {
    flags: CallFrameFlags,
    needs_new: bool,
    has_scopes: bool,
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
            needs_new: code.is_class_constructor(),
            has_scopes: scope.is_some() || code.has_binding_identifier(),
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

/// Pushes the frame for the call on the stack, if `callee` is bytecode that has run before and the
/// call cannot fail.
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
    let Some(program) = function.code.lowered() else { return false };
    if program.prologue.needs_new || !context.has_room_for_frame() {
        return false;
    }
    // SAFETY: the caller vouches for the stack.
    unsafe { enter_program((callee, function), program, argument_count, flags, None, context) };
    true
}

/// The same for `new`, if the function is bytecode and making its `this` runs no script.
///
/// # Safety
///
/// As for [`try_enter`], and there must be no `new.target` on the stack.
#[inline(always)]
pub(crate) unsafe fn try_construct(
    callee: &JsObject,
    argument_count: usize,
    context: &mut Context,
) -> Option<()> {
    // SAFETY: entering runs no script, and so leaves the function as it is.
    let function = unsafe { callee.glance_at::<OrdinaryFunction>() }?;
    let program = function.code.lowered()?;
    if !callee.is_constructor() || !context.has_room_for_frame() {
        return None;
    }
    if !function.is_derived_constructor() {
        if !function.get_fields().is_empty() || !function.get_private_methods().is_empty() {
            return None;
        }
        let prototype = Known::Prototype.peek(callee, context)?.as_object()?;
        let this = JsObject::new(context.root_shape(), prototype, OrdinaryObject);
        context.vm.stack.calling_convention_set_this(argument_count, this.upcast().into());
    }
    let (flags, new_target) = (CallFrameFlags::CONSTRUCT, Some(callee));
    // SAFETY: the caller vouches for the stack.
    unsafe {
        enter_program((callee, function), program, argument_count, flags, new_target, context)
    };
    Some(())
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
    let program = function.code.program();
    // SAFETY: the caller vouches for the stack.
    unsafe {
        enter_program((callee, function), program, argument_count, flags, new_target, context)
    };
}

#[inline(always)]
unsafe fn enter_program(
    (callee, function): (&JsObject, &OrdinaryFunction),
    program: &Program,
    argument_count: usize,
    flags: CallFrameFlags,
    new_target: Option<&JsObject>,
    context: &mut Context,
) {
    let (vm, prologue) = (&mut context.vm, &program.prologue);
    // SAFETY: `this` lies below the function and its arguments.
    let this_is_object = unsafe { vm.stack.at(vm.stack.len() - 2 - argument_count) }.is_object();
    vm.clear_return_value();
    vm.push_function_frame(
        function,
        argument_count as u32,
        flags | prologue.flags,
        program.start(),
    );
    if prologue.has_scopes || prologue.needs_object_this && !this_is_object {
        finish(prologue, callee.into(), new_target.map(Lent::from), context);
    }
}

/// It takes no references to its caller's variables, which would keep a routine from jumping on.
#[inline(never)]
fn finish(
    prologue: &Prologue,
    callee: Lent<'_, JsObject>,
    new_target: Option<Lent<'_, JsObject>>,
    context: &mut Context,
) {
    let (callee, new_target) = (&*callee, new_target.as_deref());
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
