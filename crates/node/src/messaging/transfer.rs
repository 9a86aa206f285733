//! Transfer lists, and the marks that keep an object from being copied or moved.

use std::rc::Rc;

use boa_engine::object::builtins::{JsArrayBuffer, JsWeakMap};
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsSymbol, JsValue, js_string};
use indexmap::{IndexMap, IndexSet};
use jsrun_host::bind::{self, errors, key};
use rustc_hash::FxBuildHasher;

use super::port::Port;
use crate::event_target::dom_exception;

/// A `DataCloneError`.
pub(super) fn refusal(message: &str, context: &mut Context) -> JsError {
    exception(message, "DataCloneError", context)
}

pub(super) fn exception(message: &str, name: &str, context: &mut Context) -> JsError {
    let words = [js_string!(message).into(), js_string!(name).into()];
    dom_exception(words, context).map_or_else(|error| error, |it| JsError::from_opaque(it.into()))
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Uncloneable,
    Untransferable,
}

struct Marks([JsWeakMap; 2]);

impl Mark {
    pub fn put(self, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        if let Some(object) = arguments.get_or_undefined(0).as_object() {
            let marks = bind::local(context, |it| Ok(Marks([(); 2].map(|()| JsWeakMap::new(it)))))?;
            marks.0[self as usize].set(&object, true.into(), context)?;
        }
        Ok(JsValue::undefined())
    }

    pub fn is_on(self, object: &JsObject, context: &mut Context) -> bool {
        let marks = bind::existing::<Marks>(context);
        marks.is_some_and(|marks| marks.0[self as usize].has(object, context).unwrap_or_default())
    }

    pub fn any(context: &Context) -> bool {
        bind::existing::<Marks>(context).is_some()
    }
}

/// What a message takes with it.
#[derive(Default)]
pub(crate) struct List {
    pub(super) buffers: IndexMap<JsObject, JsArrayBuffer, FxBuildHasher>,
    pub(super) ports: IndexMap<JsObject, Rc<Port>, FxBuildHasher>,
    /// Those that `platform.js` moves.
    pub(super) others: IndexSet<JsObject, FxBuildHasher>,
}

impl List {
    fn add(&mut self, item: &JsValue, context: &mut Context) -> JsResult<()> {
        let invalid = "Found invalid value in transferList.";
        let object = item.as_object().ok_or_else(|| refusal(invalid, context))?;
        let port = Port::of(item).filter(|port| port.name.is_none());
        let problem = match (JsArrayBuffer::from_object(object.clone()), port) {
            _ if Mark::Untransferable.is_on(&object, context) => UNSUPPORTED,
            (Ok(buffer), _) => match self.buffers.insert(object, buffer) {
                Some(_) => "Transfer list contains duplicate ArrayBuffer",
                None => return Ok(()),
            },
            (_, Some(port)) => match self.ports.insert(object, port) {
                Some(_) => "Transfer list contains duplicate MessagePort",
                None => return Ok(()),
            },
            _ => {
                check_movable(&object, context)?;
                match self.others.insert(object) {
                    false => "Transfer list contains duplicate object",
                    true => return Ok(()),
                }
            }
        };
        Err(refusal(problem, context))
    }

    /// Throws unless everything can still be moved, which a getter may have changed.
    pub(super) fn check(&self, context: &mut Context) -> JsResult<()> {
        if self.buffers.values().any(|buffer| buffer.data().is_none()) {
            return Err(refusal(UNSUPPORTED, context));
        }
        if self.ports.values().any(|port| !port.is_open()) {
            return Err(refusal("MessagePort in transfer list is already detached", context));
        }
        self.others.iter().try_for_each(|object| check_movable(object, context))
    }
}

fn check_movable(object: &JsObject, context: &mut Context) -> JsResult<()> {
    let obstacle = super::platform("obstacle", &[object.clone().into()], context)?.as_string();
    obstacle.map_or(Ok(()), |why| Err(refusal(&why.to_std_string_lossy(), context)))
}

const UNSUPPORTED: &str = "Cannot transfer object of unsupported type.";

fn is_iterable(value: &JsValue, context: &mut Context) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    Ok(object.is_array() || object.get(JsSymbol::iterator(), context)?.is_callable())
}

/// From the second argument of `postMessage`, which is the list or has it as `transfer`.
pub(crate) fn list_of_post(given: &JsValue, context: &mut Context) -> JsResult<List> {
    let mut list = List::default();
    let (items, name) = match given.as_object() {
        None if given.is_null_or_undefined() => return Ok(list),
        Some(options) if !is_iterable(given, context)? => {
            (options.get(key!("transfer"), context)?, "options.transfer")
        }
        _ => (given.clone(), "transferList"),
    };
    if is_iterable(&items, context)? {
        bind::for_each(&items, context, |item, context| list.add(&item, context))?;
    } else if !items.is_undefined() {
        let message = format!("Optional {name} argument must be an iterable");
        return Err(errors::type_error("ERR_INVALID_ARG_TYPE", message, context));
    }
    Ok(list)
}

/// From the options of `structuredClone`.
pub(super) fn list_of_clone(options: &JsValue, context: &mut Context) -> JsResult<List> {
    let mistyped = |problem: &str, context: &mut Context| {
        let message = format!("Failed to execute 'structuredClone': {problem}");
        errors::type_error("ERR_INVALID_ARG_TYPE", message, context)
    };
    if !options.is_object() && !options.is_null_or_undefined() {
        return Err(mistyped("Options cannot be converted to a dictionary", context));
    }
    let items = bind::Options::new(options).get(key!("transfer"), context)?;
    let (mut list, mut indices) = (List::default(), 0..);
    if items.is_undefined() {
        return Ok(list);
    }
    if !is_iterable(&items, context)? {
        return Err(mistyped("transfer in Options cannot be converted to sequence.", context));
    }
    bind::for_each(&items, context, |item, context| match indices.next() {
        Some(index) if !item.is_object() => {
            Err(mistyped(&format!("transfer in Options[{index}] is not an object."), context))
        }
        _ => list.add(&item, context),
    })?;
    Ok(list)
}
