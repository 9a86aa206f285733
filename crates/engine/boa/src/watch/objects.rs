//! The places of an object.

use std::hash::Hash;

use super::{Use, address, anything, is_following, touch};
use crate::builtins::function::arguments::MappedArguments;
use crate::builtins::typed_array::TypedArray;
use crate::builtins::{Promise, Proxy};
use crate::module::ModuleNamespace;
use crate::property::PropertyKey;
use crate::{Context, JsObject, JsValue, js_string};

#[derive(Hash)]
enum Aspect<T> {
    /// Read by every access, and written by a change that may reach any part.
    Frame,
    /// Added to by a change of any part, and read by a look at all of them.
    Contents,
    Part(T),
    Settlement,
}

/// The object's address, unless its parts may be another's too.
fn plain(object: &JsObject) -> Option<usize> {
    if object.is::<Proxy>()
        || object.is::<TypedArray>()
        || object.is::<ModuleNamespace>()
        || object.is::<MappedArguments>()
    {
        anything();
    }
    is_following().then(|| address(object.inner()))
}

fn chain(object: &JsObject) -> impl Iterator<Item = JsObject> {
    std::iter::successors(Some(object.clone()), JsObject::prototype).take_while(|_| is_following())
}

/// Reports a look at, or a change to, any part of `value`, if that is an object.
pub fn whole(value: &JsValue, how: Use) {
    let Some(object) = value.as_object() else { return };
    for (depth, address) in chain(&object).filter_map(|object| plain(&object)).enumerate() {
        touch(address, Aspect::<()>::Frame, if depth == 0 { how } else { Use::Read });
        touch(address, Aspect::<()>::Contents, Use::Read);
    }
}

/// Reports the use of one part of `object`. A change that adds the part is an [`Use::Append`].
pub fn part(object: &JsObject, name: impl Hash, how: Use) {
    let Some(address) = plain(object) else { return };
    touch(address, Aspect::<()>::Frame, Use::Read);
    touch(address, Aspect::Part(name), if how == Use::Append { Use::Write } else { how });
    if how != Use::Read {
        touch(address, Aspect::<()>::Contents, if how == Use::Append { how } else { Use::Add });
    }
}

/// Reports a look-up or a store in a map or a set. A store may make it grow.
pub fn entry(collection: &JsObject, key: &JsValue, how: Use) {
    // Equal numbers have several forms.
    match key.as_number() {
        Some(number) => part(collection, ("entry", number as i64), how),
        None => part(collection, ("entry", key), how),
    }
    if how != Use::Read {
        part(collection, "size", Use::Add);
    }
}

/// Reports a read of a property, or an assignment to it.
pub fn property(object: &JsObject, key: &PropertyKey, how: Use) {
    chain(object).for_each(|holder| part(&holder, key, Use::Read));
    if how == Use::Read || !is_following() {
        return;
    }
    let length = PropertyKey::from(js_string!("length"));
    let is_new = object.try_borrow().is_ok_and(|object| !object.properties.contains_key(key));
    match key {
        _ if object.is_array() && *key == length => whole(&object.clone().into(), Use::Write),
        PropertyKey::Index(_) if is_new => {
            part(object, key, Use::Write);
            part(object, &length, Use::Add);
        }
        _ => part(object, key, if is_new { Use::Append } else { Use::Write }),
    }
}

/// Reports the use of a promise's state and of its reactions.
#[inline(always)]
pub(crate) fn promise(promise: &JsObject<Promise>, how: Use) {
    #[cold]
    fn report(promise: &JsObject<Promise>, how: Use) {
        touch(address(promise.clone().upcast().inner()), Aspect::<()>::Settlement, how);
    }
    if is_following() {
        report(promise, how);
    }
}

/// Reports that an element of a `Promise.all` is in. Where that is the last thing that its code
/// does, the order of the elements cannot show.
#[cold]
pub(crate) fn gathering(resolve: &JsObject, is_last: bool, context: &Context) {
    let place = address(resolve.inner());
    if context.vm.frames.len() > 1 || !context.vm.promise_queue.jobs.borrow().is_empty() {
        return touch(place, (), Use::Write);
    }
    touch(place, (), if is_last { Use::Join } else { Use::Arrive });
}
