//! Shortcuts to variables that are not in registers.

use boa_ast::scope::{BindingLocator, BindingLocatorScope};

use super::Machine;
use super::machine::Next;
use crate::JsValue;
use crate::environments::DeclarativeEnvironment;
use crate::property::PropertyKey;
use crate::property_cache::{Access, Stored};
use crate::vm::opcode::{IndexOperand, RegisterOperand};

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn this(&self) -> Option<JsValue> {
        let frame = self.frame();
        frame.has_this_value_cached().then(|| self.vm().stack.get_this(frame))
    }

    #[inline(always)]
    pub(super) fn argument(&self, index: IndexOperand) -> JsValue {
        self.vm().stack.get_argument(self.frame(), index.into()).cloned().unwrap_or_default()
    }

    /// Gives up if `with` or `eval` may have changed what names refer to.
    #[inline(always)]
    fn names_are_static(&self) -> Option<()> {
        let frame = self.frame();
        let innermost = frame.environments.innermost().unwrap_or_else(|| frame.realm.environment());
        (!innermost.with() && !innermost.poisoned()).then_some(())
    }

    #[inline(always)]
    fn locator(&self, binding: IndexOperand) -> &BindingLocator {
        // SAFETY: the compiler only emits the indices of bindings that it has listed.
        unsafe { self.code().bindings.get_unchecked(usize::from(binding)) }
    }

    #[inline(always)]
    fn scope(&self, locator: &BindingLocator) -> Option<&DeclarativeEnvironment> {
        self.names_are_static()?;
        let frame = self.frame();
        match locator.scope() {
            BindingLocatorScope::Stack(index) => Some(frame.environments.node(index as usize)?),
            BindingLocatorScope::GlobalDeclarative => Some(frame.realm.environment()),
            BindingLocatorScope::GlobalObject => None,
        }
    }

    #[inline(always)]
    pub(super) fn variable(&self, binding: IndexOperand) -> Option<JsValue> {
        let locator = self.locator(binding);
        self.scope(locator)?.get(locator.binding_index())
    }

    #[inline(always)]
    pub(super) fn global(&self, site: IndexOperand) -> Option<JsValue> {
        self.names_are_static()?;
        let site = self.site(site);
        let value = site.data(self.frame().realm.global_object(), &self.vm().property_cache);
        value.filter(|value| !value.is_undefined() || site.was_present())
    }

    #[inline(always)]
    pub(super) fn initialize(&self, binding: IndexOperand, src: RegisterOperand) -> Option<Next> {
        let locator = self.locator(binding);
        self.scope(locator)?.set(locator.binding_index(), self.get(src).clone());
        Some(Next::Following)
    }

    #[inline(always)]
    pub(super) fn assign(&self, binding: IndexOperand, src: RegisterOperand) -> Option<Next> {
        let locator = self.locator(binding);
        if locator.is_global() {
            self.names_are_static()?;
            return assign_global(locator, self.get(src), self.context);
        }
        let scope = self.scope(locator)?;
        scope.bindings().is_initialized(locator.binding_index()).then(|| {
            scope.set(locator.binding_index(), self.get(src).clone());
            Next::Following
        })
    }
}

/// Overwrites a data property that the global object already has.
fn assign_global(
    locator: &BindingLocator,
    value: &JsValue,
    context: &crate::Context,
) -> Option<Next> {
    let key = PropertyKey::String(locator.name().clone());
    let route =
        context.vm.property_cache.route(context.realm().global_object(), &key, Access::Set)?;
    (route.is_own() && matches!(route.write(&key, value.clone()), Stored::Done))
        .then_some(Next::Following)
}
