//! The instructions behind `using`. A register holds a scope's resources, once it has any.

use boa_ast::declaration::Disposal;

use super::resources::{Resource, Resources};
use crate::completion::Unwinding;
use crate::vm::opcode::{IndexOperand, Operation, RegisterOperand};
use crate::{Context, JsObject, JsResult};

fn resources_in(register: RegisterOperand, context: &Context) -> Option<JsObject<Resources>> {
    context.vm.get_register(register.into()).as_object()?.downcast().ok()
}

/// Adds a value to a scope's resources.
#[derive(Debug, Clone, Copy)]
pub(crate) struct AddResource;

impl AddResource {
    pub(crate) fn operation(
        (resources, value, is_async): (RegisterOperand, RegisterOperand, IndexOperand),
        context: &mut Context,
    ) -> JsResult<()> {
        let disposal = if u32::from(is_async) == 0 { Disposal::Sync } else { Disposal::Async };
        let value = context.vm.get_register(value.into()).clone();
        let resource = Resource::of(&value, disposal, context)?;
        let list =
            resources_in(resources, context).unwrap_or_else(|| Resources::new(Vec::new(), context));
        list.borrow_mut().data_mut().list.extend(resource);
        context.vm.set_register(resources.into(), list.upcast().into());
        Ok(())
    }
}

impl Operation for AddResource {
    const NAME: &'static str = "AddResource";
    const INSTRUCTION: &'static str = "INST - AddResource";
    const COST: u8 = 6;
}

/// Disposes of resources until one gives a value for `awaited`. It is then run again, with the
/// exception pending if that value rejects. At the end it empties `resources`, and leaves any error
/// in `unwinding`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DisposeResources;

impl DisposeResources {
    pub(crate) fn operation(
        (resources, unwinding, awaited): (RegisterOperand, RegisterOperand, RegisterOperand),
        context: &mut Context,
    ) -> JsResult<()> {
        let Some(list) = resources_in(resources, context) else { return Ok(()) };
        let thrown = Unwinding::take_error(context.vm.get_register(unwinding.into()));
        for error in thrown.into_iter().chain(context.vm.pending_exception.take()) {
            Resources::fail(&list, error, context)?;
        }
        if let Some(value) = Resources::advance(&list, context)? {
            context.vm.set_register(awaited.into(), value);
            return Ok(());
        }
        context.vm.take_register(resources.into());
        let error = list.borrow_mut().data_mut().error.take();
        if let Some(error) = error {
            context.vm.set_register(unwinding.into(), Unwinding::throwing(error, context));
        }
        Ok(())
    }
}

impl Operation for DisposeResources {
    const NAME: &'static str = "DisposeResources";
    const INSTRUCTION: &'static str = "INST - DisposeResources";
    const COST: u8 = 8;
}
