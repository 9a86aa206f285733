//! `RegExp.$1`, `RegExp.lastMatch` and their kin, which describe the last successful match.

use std::ops::Range;

use jsrun_regress::Match;

use crate::object::FunctionObjectBuilder;
use crate::property::PropertyDescriptor;
use crate::realm::Realm;
use crate::{Context, JsString, JsValue, NativeFunction};

#[derive(Clone, Copy)]
enum Part {
    Input,
    Group(usize),
    LastGroup,
    Before,
    After,
}

impl Part {
    fn range(self, subject: &JsString, found: &Match) -> Option<Range<usize>> {
        match self {
            Self::Input => Some(0..subject.len()),
            Self::Group(number) => found.group(number),
            Self::LastGroup => found.captures.last()?.clone(),
            Self::Before => Some(0..found.start()),
            Self::After => Some(found.end()..subject.len()),
        }
    }

    fn text(self, context: &Context) -> Option<JsString> {
        let (subject, found) = context.regexps.last.as_ref()?;
        subject.get(self.range(subject, found)?)
    }
}

/// Adds the properties to the realm's `RegExp`.
pub(crate) fn install(realm: &Realm) {
    let constructor = realm.intrinsics().constructors().regexp().constructor();
    let function = |function| FunctionObjectBuilder::new(realm, function).build();
    let ignore = function(NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined())));
    let define = |names: &[&str], part: Part| {
        let get = function(NativeFunction::from_copy_closure(move |_, _, context| {
            Ok(part.text(context).unwrap_or_default().into())
        }));
        let accessor = PropertyDescriptor::builder().get(get).set(ignore.clone());
        let accessor = accessor.enumerable(false).configurable(true).build();
        for &name in names {
            constructor.insert(JsString::from(name), accessor.clone());
        }
    };
    define(&["input", "$_"], Part::Input);
    define(&["lastMatch", "$&"], Part::Group(0));
    define(&["lastParen", "$+"], Part::LastGroup);
    define(&["leftContext", "$`"], Part::Before);
    define(&["rightContext", "$'"], Part::After);
    (1..=9).for_each(|number| define(&[&format!("${number}")], Part::Group(number)));
}
