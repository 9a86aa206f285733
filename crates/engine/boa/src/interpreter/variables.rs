//! Steps on `this`, on arguments, and on variables that are not in registers.

use boa_ast::scope::BindingLocator;

use super::machine::Machine;
use super::routine::Outcome;
use super::step::{Operand, Part, Place, Register};
use crate::JsValue;
use crate::environments::DeclarativeEnvironment;
use crate::property::PropertyKey;
use crate::property_cache::{Access, Site};
use crate::vm::CallFrame;

impl<const T: u8, const O: u8> Machine<'_, T, O> {
    #[inline(always)]
    pub(super) unsafe fn this(&self) -> Option<Outcome> {
        if self.frame().has_this_value_cached() {
            return Some(Outcome::Copy(self.slot(0)));
        }
        Some(Outcome::Copy(self.frame().environments.find_this()?))
    }

    /// Each argument is read once, and after `arguments` is made, so it can be moved.
    #[inline(always)]
    pub(super) unsafe fn take_argument(&mut self, index: u32) -> JsValue {
        if index >= self.frame().argument_count {
            return JsValue::undefined();
        }
        std::mem::take(self.slot_mut(CallFrame::FUNCTION_PROLOGUE + index))
    }

    /// What the registers held takes the arguments' places, and is dropped with the frame.
    #[inline(always)]
    pub(super) unsafe fn take_arguments(
        &mut self,
        first: Register,
        count: u32,
        with_this: bool,
    ) -> Option<()> {
        let arguments = self.context.vm.stack.as_mut_ptr().add(self.frame().fp as usize + 1);
        let (registers, given) = (self.register(first), self.frame().argument_count);
        let before = Register(first.0.wrapping_sub(1));
        if with_this {
            (self.frame().has_this_value_cached() && self.get(before).is_plain()).then_some(())?;
            if !self.slot(0).is_quick_to_clone() {
                self.slowly()?;
            }
        }
        for missing in (given..count).map(|index| Register(first.0 + index)) {
            if !self.get(missing).is_undefined() {
                self.slowly()?;
                *self.get_mut(missing) = JsValue::undefined();
            }
        }
        if with_this {
            self.register(before).write(self.copy(self.slot(0)));
        }
        for index in 0..count.min(given) as usize {
            // SAFETY: the arguments follow the function, and are not registers.
            unsafe { registers.add(index).swap(arguments.add(1 + index)) };
            // One by one, as they were just written: a wider load would have to wait for them.
            std::hint::black_box(());
        }
        Some(())
    }

    #[inline(always)]
    pub(super) unsafe fn capture(&mut self, index: u32, place: Place) -> Option<JsValue> {
        self.scope(place)?.bindings().initialize(place.index, || self.take_argument(index))
    }

    /// Gives up if `with` or `eval` may have changed what names refer to.
    #[inline(always)]
    unsafe fn innermost<'e>(&self) -> Option<&'e DeclarativeEnvironment> {
        let frame = self.frame();
        let innermost = frame.environments.innermost().unwrap_or_else(|| frame.realm.environment());
        innermost.has_static_names().then_some(innermost)
    }

    #[inline(always)]
    unsafe fn scope<'e>(&self, place: Place) -> Option<&'e DeclarativeEnvironment> {
        if place.depth == 0 {
            self.slowly()?;
            return self.innermost().map(|_| &**self.frame().realm.environment());
        }
        let environments = &self.frame().environments;
        let distance = environments.len().checked_sub(place.depth as usize)?;
        // SAFETY: the chain is at least `place.depth` long.
        unsafe {
            let innermost = environments.innermost().unwrap_unchecked();
            innermost.has_static_names().then(|| innermost.ancestor(distance))
        }
    }

    #[inline(always)]
    pub(super) unsafe fn variable(&self, place: Place) -> Option<Outcome> {
        let scope = self.scope(place)?;
        match scope.bindings().address(place.index) {
            Some(value) => Some(Outcome::Copy(value)),
            None => self.slowly().and_then(|()| scope.get(place.index)).map(Outcome::Value),
        }
    }

    #[inline(always)]
    pub(super) unsafe fn variable_property(
        &self,
        place: Place,
        site: Part<Site>,
    ) -> Option<Outcome> {
        let value = match self.variable(place)? {
            // SAFETY: see `Outcome::Copy`.
            Outcome::Copy(base) => self.property(unsafe { &*base }, site),
            // It is an import, and the module that exports it keeps it alive.
            Outcome::Value(base) => self.property(&base, site),
            _ => None,
        };
        value.map(Outcome::Copy)
    }

    /// Whether a name that no scope had at compile time still means the global object's property.
    #[inline(always)]
    unsafe fn sees_globals(&self) -> Option<()> {
        self.innermost()?;
        (!self.frame().realm.hides_globals().get()).then_some(())
    }

    #[inline(always)]
    pub(super) unsafe fn global(&self, site: Part<Site>) -> Option<*const JsValue> {
        self.sees_globals()?;
        let value = self.look_up(self.frame().realm.global_object(), site)?;
        site.get().was_present().then_some(value)
    }

    /// What `typeof` looks at.
    #[inline(always)]
    pub(super) unsafe fn global_or_undefined(&self, name: Part<BindingLocator>) -> Option<JsValue> {
        self.sees_globals()?;
        let key = PropertyKey::String(name.get().name().clone());
        let global = self.frame().realm.global_object();
        // SAFETY: the route has just been found.
        unsafe { self.vm().property_cache.route(global, &key, Access::Get)?.read() }.data()
    }

    #[inline(always)]
    pub(super) unsafe fn initialize(&mut self, place: Place, source: Operand) -> Option<JsValue> {
        self.can_take(source)?;
        self.scope(place)?.bindings().initialize(place.index, || self.take(source))
    }

    #[inline(always)]
    pub(super) unsafe fn assign(&mut self, place: Place, source: Operand) -> Option<JsValue> {
        self.can_take(source)?;
        let variable = self.scope(place)?.bindings().address(place.index)?;
        // SAFETY: nothing has run since the address was taken.
        Some(unsafe { variable.replace(self.take(source)) })
    }

    /// Overwrites a data property that the global object already has.
    #[inline(always)]
    pub(super) unsafe fn assign_global(
        &self,
        name: Part<BindingLocator>,
        source: Register,
    ) -> Option<()> {
        #[inline(never)]
        fn assign(name: &BindingLocator, value: &JsValue, context: &crate::Context) -> Option<()> {
            let key = PropertyKey::String(name.name().clone());
            let global = context.realm().global_object();
            context.vm.property_cache.route(global, &key, Access::Set)?.overwrite(value)
        }
        self.sees_globals()?;
        assign(name.get(), self.get(source), self.context)
    }
}
