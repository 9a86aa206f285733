//! What each instruction touches.

use boa_ast::scope::BindingLocatorScope;

use super::{INSTRUCTIONS_LEFT, Use, address, anything, part, property, touch, whole};
use crate::interpreter::Mention;
use crate::property::PropertyKey;
use crate::vm::opcode::{IndexOperand, RegisterOperand};
use crate::vm::{CallFrame, Instruction};
use crate::{Context, JsValue};

/// An import is another module's variable, so all of those share this address too.
const EXPORTS: usize = 0;

/// Reports the top frame's instruction at `pc`, which is about to run.
#[cold]
pub(crate) fn instruction(pc: u32, context: &Context) {
    use Instruction as I;
    use Use::{Read, Write};

    match INSTRUCTIONS_LEFT.get() {
        0 | 1 => return anything(),
        left => INSTRUCTIONS_LEFT.set(left - 1),
    }
    let frame = context.vm.frame();
    let code = &frame.code_block;
    let get = |register: RegisterOperand| context.vm.get_register(register.into());
    let named = |object, site: IndexOperand, how| {
        keyed(get(object), &code.ic[usize::from(site)].site.key, how, context);
    };
    let computed = |object, key, how| match primitive_key(get(key)) {
        Some(key) => keyed(get(object), &key, how, context),
        None => anything(),
    };
    let private = |object, name: IndexOperand, how| {
        if let Some(object) = get(object).as_object() {
            part(&object, ("#", code.constant_string(name.into())), how);
        }
    };
    let instruction = code.bytecode.next_instruction(pc as usize).0;
    match instruction {
        I::GetName { binding_index, .. }
        | I::GetNameGlobal { binding_index, .. }
        | I::GetNameOrUndefined { binding_index, .. } => variable(frame, binding_index, Read),
        I::SetName { binding_index, .. }
        | I::DefVar { binding_index }
        | I::DefInitVar { binding_index, .. }
        | I::PutLexicalValue { binding_index, .. }
        | I::GetLocator { binding_index }
        | I::GetNameAndLocator { binding_index, .. } => variable(frame, binding_index, Write),

        I::GetPropertyByName { value, ic_index, .. }
        | I::GetPropertyByNameWithThis { value, ic_index, .. }
        | I::GetLengthProperty { value, ic_index, .. } => named(value, ic_index, Read),
        I::SetPropertyByName { object, ic_index, .. }
        | I::DefineOwnPropertyByName { object, ic_index, .. } => named(object, ic_index, Write),
        I::GetPropertyByValue { object, key, .. }
        | I::GetPropertyByValuePush { object, key, .. }
        | I::In { rhs: object, lhs: key, .. } => computed(object, key, Read),
        I::SetPropertyByValue { object, key, receiver, .. } => {
            computed(object, key, Read);
            computed(receiver, key, Write);
        }
        I::DefineOwnPropertyByValue { object, key, .. } => computed(object, key, Write),
        I::GetPrivateField { object, name_index, .. }
        | I::InPrivate { rhs: object, index: name_index, .. } => private(object, name_index, Read),
        I::SetPrivateField { object, name_index, .. }
        | I::DefinePrivateField { object, name_index, .. } => private(object, name_index, Write),
        I::DeletePropertyByName { object, .. } | I::DeletePropertyByValue { object, .. } => {
            whole(get(object), Write);
        }
        I::New { argument_count } => {
            whole(context.vm.stack.calling_convention_get_function(argument_count.into()), Read);
        }
        // With no iterator of its own, a loop reads its array as it goes.
        I::IteratorNext | I::IteratorToArray { .. } | I::PushIteratorToArray { .. } => {
            frame.iterators.last().inspect(|it| whole(&it.iterator().clone().into(), Read));
        }

        I::CallEval { .. }
        | I::CallEvalSpread { .. }
        | I::PushObjectEnvironment { .. }
        | I::DeleteName { .. }
        | I::ImportCall { .. }
        | I::SetPropertyByNameWithThis { .. }
        | I::AsyncGeneratorYield { .. }
        | I::AsyncGeneratorClose
        | I::DisposeResources { .. } => anything(),

        // These pass values on, or test them, without looking inside.
        I::Move { .. }
        | I::MoveToStack { .. }
        | I::PushFromRegister { .. }
        | I::SetAccumulator { .. }
        | I::SetNameByLocator { .. }
        | I::PushValueToArray { .. }
        | I::StrictEq { .. }
        | I::StrictNotEq { .. }
        | I::JumpIfNotStrictEqual { .. }
        | I::JumpIfNotEqual { .. }
        | I::Case { .. }
        | I::JumpIfTrue { .. }
        | I::JumpIfFalse { .. }
        | I::JumpIfNotUndefined { .. }
        | I::JumpIfNullOrUndefined { .. }
        | I::JumpTable { .. }
        | I::LogicalAnd { .. }
        | I::LogicalOr { .. }
        | I::LogicalNot { .. }
        | I::Coalesce { .. }
        | I::TypeOf { .. }
        | I::IsObject { .. }
        | I::ValueNotNullOrUndefined { .. }
        | I::Exception { .. }
        | I::Throw { .. }
        | I::GetFunctionObject { .. }
        | I::TemplateCreate { .. }
        | I::PushPrivateEnvironment { .. } => {}

        // The rest change only what their own frame is building.
        _ => instruction.each_field(&mut |is_result, mention| match mention {
            Mention::Register(register) if !is_result && register < code.register_count => {
                whole(context.vm.get_register(register as usize), Read);
            }
            _ => {}
        }),
    }
}

fn primitive_key(key: &JsValue) -> Option<PropertyKey> {
    let text = || key.as_string().map(PropertyKey::from);
    let symbol = || key.as_symbol().map(PropertyKey::from);
    key.as_number().map(PropertyKey::from).or_else(text).or_else(symbol)
}

fn keyed(base: &JsValue, key: &PropertyKey, how: Use, context: &Context) {
    match base.as_object() {
        // The console looks up a stream's `write` natively.
        _ if how == Use::Write && matches!(key, PropertyKey::String(key) if key == "write") => {
            anything();
        }
        Some(object) => property(&object, key, how),
        None if base.is_null_or_undefined() => {}
        None => _ = base.base_class(context).inspect(|class| property(class, key, Use::Read)),
    }
}

fn variable(frame: &CallFrame, binding: IndexOperand, how: Use) {
    let locator = &frame.code_block.bindings[usize::from(binding)];
    let global = frame.realm.environment();
    if !frame.environments.innermost().unwrap_or(global).has_static_names() {
        return anything();
    }
    let scope = match locator.scope() {
        BindingLocatorScope::Stack(index) => frame.environments.node(index as usize),
        BindingLocatorScope::GlobalDeclarative => Some(global),
        BindingLocatorScope::GlobalObject if frame.realm.hides_globals().get() => None,
        BindingLocatorScope::GlobalObject => {
            return property(frame.realm.global_object(), &locator.name().clone().into(), how);
        }
    };
    let Some(scope) = scope else { return anything() };
    touch(address(scope), locator.binding_index(), how);
    if scope.kind().as_module().is_some() {
        match scope.bindings().address(locator.binding_index()) {
            _ if how == Use::Write => touch(EXPORTS, (), Use::Add),
            None => touch(EXPORTS, (), Use::Read),
            Some(_) => {}
        }
    }
}
