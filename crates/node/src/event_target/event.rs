//! `Event` and `CustomEvent`.

use std::rc::Rc;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace, js_string,
};
use jsrun_host::bind::errors::require;
use jsrun_host::bind::{self, Members, errors, hot};

use super::interface::{self, Interface, cast};
use crate::process;

const PHASES: [&str; 4] = ["NONE", "CAPTURING_PHASE", "AT_TARGET", "BUBBLING_PHASE"];
const AT_TARGET: i32 = 2;

#[derive(Default, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Event {
    pub name: JsString,
    pub target: Option<JsObject>,
    /// Only a `CustomEvent` has one.
    pub detail: Option<JsValue>,
    /// The fields of a `MessageEvent`.
    pub message: Option<Box<[JsValue; 5]>>,
    time: f64,
    bubbles: bool,
    cancelable: bool,
    composed: bool,
    pub trusted: bool,
    pub dispatching: bool,
    /// Whether the running listener may not cancel it.
    pub passive: bool,
    pub cancelled: bool,
    stopped: bool,
    pub stopped_immediately: bool,
}

impl Event {
    pub fn new(name: JsString, context: &Context) -> Self {
        Self { name, time: process::stamp(context), ..Self::default() }
    }

    /// An event that comes from the runtime itself.
    pub fn trusted(name: JsString, context: &mut Context) -> JsResult<JsObject<Self>> {
        let event = Self { trusted: true, ..Self::new(name, context) };
        Ok(classes(context)?.event.instance(event, context))
    }

    pub fn from_arguments(arguments: &[JsValue], context: &mut Context) -> JsResult<Self> {
        require(&["type"], arguments, context)?;
        let options = interface::options(arguments.get_or_undefined(1), context)?;
        Ok(Self {
            bubbles: options.is_true(hot!("bubbles"), context)?,
            cancelable: options.is_true(hot!("cancelable"), context)?,
            composed: options.is_true(hot!("composed"), context)?,
            ..Self::new(arguments[0].to_string(context)?, context)
        })
    }

    fn cancel(&mut self) {
        self.cancelled |= self.cancelable && !self.passive;
    }

    fn current_target(&self) -> Option<JsObject> {
        self.target.clone().filter(|_| self.dispatching)
    }
}

pub(crate) struct Classes {
    pub event: Interface,
    pub custom: Interface,
}

pub(crate) fn classes(context: &mut Context) -> JsResult<Rc<Classes>> {
    bind::local(context, |context| {
        let event = Interface::new("Event", 1, construct, context)
            .showing(&["type", "defaultPrevented", "cancelable", "timeStamp"], context)?;
        add_members(Members::of(&event.prototype, context));
        for (phase, name) in PHASES.into_iter().enumerate() {
            let constant = PropertyDescriptor::builder().value(phase).enumerable(true);
            let constant = constant.writable(false).configurable(false);
            event.class.insert_property(js_string!(name), constant.clone());
            event.prototype.insert_property(js_string!(name), constant);
        }
        let custom = Interface::new("CustomEvent", 1, construct_custom, context).extending(&event);
        Members::of(&custom.prototype, context).getter("detail", |this, context| {
            let detail = cast::<Event>(this).and_then(|event| event.borrow().data().detail.clone());
            detail.ok_or_else(|| errors::invalid_this("CustomEvent", context))
        });
        Ok(Classes { event, custom })
    })
}

fn construct(class: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    classes(context)?.event.construct(class, Event::from_arguments(arguments, context)?, context)
}

fn construct_custom(
    class: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let event = Event::from_arguments(arguments, context)?;
    let detail = bind::Options::new(arguments.get_or_undefined(1)).get(hot!("detail"), context)?;
    let detail = Some(if detail.is_undefined() { JsValue::null() } else { detail });
    classes(context)?.custom.construct(class, Event { detail, ..event }, context)
}

fn receiver(this: &JsValue, context: &mut Context) -> JsResult<JsObject<Event>> {
    cast(this).ok_or_else(|| errors::invalid_this("Event", context))
}

#[inline]
fn read<T: Into<JsValue>>(
    this: &JsValue,
    context: &mut Context,
    field: impl FnOnce(&Event) -> T,
) -> JsResult<JsValue> {
    Ok(field(receiver(this, context)?.borrow().data()).into())
}

fn change(
    this: &JsValue,
    context: &mut Context,
    change: impl FnOnce(&mut Event),
) -> JsResult<JsValue> {
    change(receiver(this, context)?.borrow_mut().data_mut());
    Ok(JsValue::undefined())
}

fn or_null(target: Option<JsObject>) -> JsValue {
    target.map_or(JsValue::null(), Into::into)
}

fn add_members(members: Members<'_>) {
    let target = |this: &_, context: &mut _| read(this, context, |it| or_null(it.target.clone()));
    members
        .method("initEvent", 1, init)
        .method("stopImmediatePropagation", 0, |this, _, context| {
            change(this, context, |it| (it.stopped, it.stopped_immediately) = (true, true))
        })
        .method("preventDefault", 0, |this, _, context| change(this, context, Event::cancel))
        .getter("target", target)
        .getter("currentTarget", |this, context| {
            read(this, context, |it| or_null(it.current_target()))
        })
        .getter("srcElement", target)
        .getter("type", |this, context| read(this, context, |it| it.name.clone()))
        .getter("cancelable", |this, context| read(this, context, |it| it.cancelable))
        .getter("defaultPrevented", |this, context| read(this, context, |it| it.cancelled))
        .getter("timeStamp", |this, context| {
            // Only now does the script depend on a clock, which a search must learn.
            process::age_in_millis(context);
            read(this, context, |it| it.time)
        })
        .method("composedPath", 0, |this, _, context| {
            let path = receiver(this, context)?.borrow().data().current_target();
            Ok(bind::array(path, context))
        })
        .accessor(
            "returnValue",
            |this, _, context| read(this, context, |it| !it.cancelled),
            Some(|this, arguments, context| match arguments.get_or_undefined(0).to_boolean() {
                true => change(this, context, |_| ()),
                false => change(this, context, Event::cancel),
            }),
        )
        .getter("bubbles", |this, context| read(this, context, |it| it.bubbles))
        .getter("composed", |this, context| read(this, context, |it| it.composed))
        .getter("eventPhase", |this, context| {
            read(this, context, |it| if it.dispatching { AT_TARGET } else { 0 })
        })
        .accessor(
            "cancelBubble",
            |this, _, context| read(this, context, |it| it.stopped),
            Some(|this, arguments, context| {
                change(this, context, |it| it.stopped |= arguments.get_or_undefined(0).to_boolean())
            }),
        )
        .method("stopPropagation", 0, |this, _, context| {
            change(this, context, |it| it.stopped = true)
        })
        .getter("isTrusted", |this, _| {
            Ok(cast::<Event>(this).is_some_and(|event| event.borrow().data().trusted).into())
        });
}

fn init(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    require(&["type"], arguments, context)?;
    let name = arguments[0].to_string(context)?;
    let [bubbles, cancelable] = [1, 2].map(|index| arguments.get_or_undefined(index).to_boolean());
    change(this, context, |event| {
        if !event.dispatching {
            (event.name, event.bubbles, event.cancelable) = (name, bubbles, cancelable);
        }
    })
}
