//! Short ways to fill a new object.

use crate::builtins::function::OrdinaryFunction;
use crate::builtins::{Array, OrdinaryObject};
use crate::object::ErasedObject;
use crate::property_cache::PLAIN_DATA;
use crate::vm::Instruction;
use crate::{JsObject, JsValue};

fn has_no_elements(object: &ErasedObject) -> bool {
    object.properties.indexed_properties.dense_len() == Some(0)
}

impl JsObject {
    /// `{ ...source }`: if this object is empty and `source` has only plain data under the same
    /// prototype, the copy has `source`'s very shape. Otherwise this changes nothing.
    pub(crate) fn copy_shape_and_values(&self, source: &Self) -> Option<()> {
        if !self.is::<OrdinaryObject>() || !source.is::<OrdinaryObject>() || self == source {
            return None;
        }
        let (mut target, source) = (self.borrow_mut(), source.borrow());
        let shape = source.shape().as_shared()?;
        let fits = target.extensible
            && target.properties.storage.is_empty()
            && target.shape().is_shared()
            && target.prototype() == shape.prototype()
            && has_no_elements(&source)
            && shape.all_attributes_are(PLAIN_DATA);
        fits.then(|| {
            target.properties.shape = shape.clone().into();
            for value in source.properties.storage.iter() {
                target.properties.storage.push(value.clone());
            }
        })
    }

    /// What this class field initializer returns, if it is absent or a simple or empty literal.
    pub(crate) fn constant_initializer(&self) -> Option<JsValue> {
        /// A store of a small constant, `SetAccumulator`, `CheckReturn` and `Return`.
        const LONGEST: usize = 6 + 5 + 1 + 1;
        let function = self.downcast_ref::<OrdinaryFunction>()?;
        let bytecode = Some(&function.code.bytecode).filter(|code| code.bytes.len() <= LONGEST)?;
        let (store, next) = bytecode.next_instruction(0);
        let templates = function.realm.intrinsics().templates();
        let value = match store {
            Instruction::StoreUndefined { .. } => JsValue::undefined(),
            Instruction::StoreNull { .. } => JsValue::null(),
            Instruction::StoreTrue { .. } => true.into(),
            Instruction::StoreFalse { .. } => false.into(),
            Instruction::StoreZero { .. } => 0.into(),
            Instruction::StoreOne { .. } => 1.into(),
            Instruction::StoreInt8 { value, .. } => value.into(),
            Instruction::StoreNewArray { .. } => templates.array().create(Array, [0.into()]).into(),
            Instruction::StoreEmptyObject { .. } => {
                templates.ordinary_object().create(OrdinaryObject, []).into()
            }
            _ => return None,
        };
        matches!(bytecode.next_instruction(next).0, Instruction::SetAccumulator { .. })
            .then_some(value)
    }
}
