//! `JSON.parse` with a reviver, which also sees the source text of each primitive.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::builtins::OrdinaryObject;
use crate::object::internal_methods::InternalMethodPropertyContext;
use crate::property::{PropertyKey, PropertyNameKind};
use crate::{Context, JsObject, JsResult, JsString, JsValue, js_string};

/// Numbers the arrays and objects of one text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Container(usize);

impl Container {
    /// The holder of the whole value.
    pub(super) const ROOT: Self = Self(0);

    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// What the text had in each place, since a reviver may change values ahead of itself.
#[derive(Default)]
pub(super) struct Sources(FxHashMap<(Container, PropertyKey), (JsValue, Source)>);

enum Source {
    Container(Container),
    Text(Range<usize>),
}

impl Sources {
    /// Notes a value that is either the container `id` or a primitive written at `span`.
    pub(super) fn note(
        &mut self,
        place: Option<(Container, PropertyKey)>,
        value: &JsValue,
        id: Option<Container>,
        span: Range<usize>,
    ) {
        let place = place.unwrap_or_else(|| (Container::ROOT, js_string!().into()));
        self.0.insert(place, (value.clone(), id.map_or(Source::Text(span), Source::Container)));
    }
}

pub(super) fn parse(
    text: &JsString,
    reviver: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let mut sources = Sources::default();
    let value = super::parse::parse(text, Some(&mut sources), context)?;
    let holder = super::root_holder(&value, context)?;
    let walk = Walk { text, reviver, sources };
    walk.revive(&holder, Some(Container::ROOT), &js_string!().into(), context)
}

struct Walk<'a> {
    text: &'a JsString,
    reviver: &'a JsObject,
    sources: Sources,
}

impl Walk<'_> {
    fn revive(
        &self,
        holder: &JsObject,
        container: Option<Container>,
        key: &PropertyKey,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        context.check_stack()?;
        let value = holder.get(key.clone(), context)?;
        let source = container
            .and_then(|container| self.sources.0.get(&(container, key.clone())))
            .and_then(|(parsed, source)| JsValue::same_value(parsed, &value).then_some(source));
        let plain = context.intrinsics().templates().ordinary_object();
        let details = plain.create(OrdinaryObject, Vec::new());
        let mut container = None;
        match source {
            Some(Source::Text(span)) => {
                let text = crate::text::part(self.text, span.start..span.end);
                details.create_data_property(js_string!("source"), text, context)?;
            }
            Some(Source::Container(id)) => container = Some(*id),
            None => {}
        }
        if let Some(object) = value.as_object() {
            self.revive_members(&object, container, context)?;
        }
        let arguments = [super::stringify::name_of(key).into(), value, details.into()];
        self.reviver.call(&holder.clone().into(), &arguments, context)
    }

    fn revive_members(
        &self,
        object: &JsObject,
        container: Option<Container>,
        context: &mut Context,
    ) -> JsResult<()> {
        let revive = |key: PropertyKey, context: &mut Context| {
            context.check_interrupt()?;
            match self.revive(object, container, &key, context)? {
                value if value.is_undefined() => {
                    object.__delete__(&key, &mut InternalMethodPropertyContext::new(context))
                }
                value => object.create_data_property(key, value, context),
            }
        };
        if object.is_array_abstract()? {
            for index in 0..object.length_of_array_like(context)? {
                revive(index.into(), context)?;
            }
        } else {
            for name in object.enumerable_own_property_names(PropertyNameKind::Key, context)? {
                revive(name.to_property_key(context)?, context)?;
            }
        }
        Ok(())
    }
}
