//! `MessageEvent`.

use std::rc::Rc;

use boa_engine::{Context, JsArgs, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue};
use jsrun_host::bind::{self, Members, errors, key};

use super::event::{self, Event};
use super::interface::{Interface, cast};
use super::page::Page;
use super::target::Target;

const FIELDS: [&str; 5] = ["data", "origin", "lastEventId", "source", "ports"];

pub(crate) struct Class(pub Interface);

pub(crate) fn class(context: &mut Context) -> JsResult<Rc<Class>> {
    bind::local(context, |context| {
        let class = Interface::new("MessageEvent", 1, construct, context)
            .extending(&event::classes(context)?.event);
        let members = Members::of(&class.prototype, context);
        FIELDS.into_iter().enumerate().fold(members, |members, (index, name)| {
            members.getter(name, move |this, context| {
                let field = |event: JsObject<Event>| {
                    event.borrow().data().message.as_ref().map(|fields| fields[index].clone())
                };
                let field = cast(this).and_then(field);
                field.ok_or_else(|| errors::invalid_this("MessageEvent", context))
            })
        });
        Ok(Class(class))
    })
}

/// The event for a message that has come with these ports.
pub(crate) fn of(
    name: JsString,
    data: &JsValue,
    ports: &[JsObject],
    context: &mut Context,
) -> JsResult<JsObject<Event>> {
    let (empty, ports) = (JsValue::from(JsString::default()), bind::array(ports.to_vec(), context));
    let mut event = Event::new(name, context);
    event.trusted = Page::of(context).is_some();
    event.message = Some(Box::new([data.clone(), empty.clone(), empty, JsValue::null(), ports]));
    Ok(class(context)?.0.instance(event, context))
}

fn construct(target: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut event = Event::from_arguments(arguments, context)?;
    let options = bind::Options::new(arguments.get_or_undefined(1));
    let or_null = |value: JsValue| if value.is_undefined() { JsValue::null() } else { value };
    let text = |key, context: &mut Context| match options.get(key, context)? {
        given if given.is_undefined() => Ok(JsString::default().into()),
        given => given.to_string(context).map(JsValue::from),
    };
    let data = or_null(options.get(key!("data"), context)?);
    let (origin, id) = (text(key!("origin"), context)?, text(key!("lastEventId"), context)?);
    let source = or_null(options.get(key!("source"), context)?);
    if !source.is_null() {
        expect_port("source", &source, context)?;
    }
    let ports = ports(&options.get(key!("ports"), context)?, context)?;
    event.message = Some(Box::new([data, origin, id, source, bind::array(ports, context)]));
    class(context)?.0.construct(target, event, context)
}

fn ports(given: &JsValue, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let mut ports = Vec::new();
    if given.is_undefined() {
        return Ok(ports);
    }
    let iterate = given.as_object().map(|it| it.get(JsSymbol::iterator(), context)).transpose()?;
    if !iterate.is_some_and(|method| method.is_callable()) {
        let shown = bind::inspect(given, context)?;
        return Err(mistake(&format!("eventInitDict.ports ({shown}) is not iterable.")));
    }
    bind::for_each(given, context, |port, context| {
        expect_port(&format!("ports[{}]", ports.len()), &port, context).map(|()| ports.push(port))
    })?;
    Ok(ports)
}

fn expect_port(name: &str, value: &JsValue, context: &mut Context) -> JsResult<()> {
    if cast::<Target>(value).is_some_and(|target| target.borrow().data().receiver.is_some()) {
        return Ok(());
    }
    let shown = bind::inspect(value, context)?;
    Err(mistake(&format!(
        "Expected eventInitDict.{name} (\"{shown}\") to be an instance of MessagePort."
    )))
}

fn mistake(problem: &str) -> boa_engine::JsError {
    JsNativeError::typ().with_message(format!("MessageEvent constructor: {problem}")).into()
}
