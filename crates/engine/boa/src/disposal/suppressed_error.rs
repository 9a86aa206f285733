//! `SuppressedError`: an error in disposal, and the earlier one that it hides.

use crate::builtins::error::ErrorKind;
use crate::builtins::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject};
use crate::context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors};
use crate::object::internal_methods::get_prototype_from_constructor;
use crate::property::Attribute;
use crate::realm::Realm;
use crate::stack::error_stack::{ErrorStack, new_error};
use crate::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};

pub(crate) struct SuppressedError;

impl SuppressedError {
    pub(super) fn of(
        error: JsError,
        suppressed: JsError,
        context: &mut Context,
    ) -> JsResult<JsError> {
        let message = js_string!("An error was suppressed during disposal").into();
        let arguments = [error.into_opaque(context)?, suppressed.into_opaque(context)?, message];
        let error = Self::get(context.intrinsics()).construct(&arguments, None, context)?;
        Ok(JsError::from_opaque(error.into()))
    }
}

impl IntrinsicObject for SuppressedError {
    fn init(realm: &Realm) {
        let error = realm.intrinsics().constructors().error();
        let hidden = Attribute::WRITABLE | Attribute::CONFIGURABLE;
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .prototype(error.constructor())
            .inherits(Some(error.prototype()))
            .property(js_string!("name"), Self::NAME, hidden)
            .property(js_string!("message"), js_string!(), hidden)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        Self::STANDARD_CONSTRUCTOR(intrinsics.constructors()).constructor()
    }
}

impl BuiltInObject for SuppressedError {
    const NAME: JsString = js_string!("SuppressedError");
}

impl BuiltInConstructor for SuppressedError {
    const CONSTRUCTOR_ARGUMENTS: usize = 3;
    const PROTOTYPE_STORAGE_SLOTS: usize = 2;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 0;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::suppressed_error;

    fn constructor(
        new_target: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let own = Self::get(context.intrinsics()).into();
        let new_target = if new_target.is_undefined() { &own } else { new_target };
        let prototype =
            get_prototype_from_constructor(new_target, Self::STANDARD_CONSTRUCTOR, context)?;
        let stack = ErrorStack::of_construction(new_target, context);
        let error = new_error(ErrorKind::Error, prototype, stack, context);
        if !args.get_or_undefined(2).is_undefined() {
            let message = args[2].to_string(context)?;
            error.create_non_enumerable_data_property_or_throw(
                js_string!("message"),
                message,
                context,
            );
        }
        for (index, key) in [js_string!("error"), js_string!("suppressed")].into_iter().enumerate()
        {
            let value = args.get_or_undefined(index).clone();
            error.create_non_enumerable_data_property_or_throw(key, value, context);
        }
        Ok(error.into())
    }
}
