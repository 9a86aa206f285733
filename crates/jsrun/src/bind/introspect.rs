//! Approximations of the engine's introspection, from its public interface.

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::{JsObject, JsValue};

#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code)]
pub(crate) enum FunctionSyntax {
    Plain,
    Class,
    Async,
    Generator,
    AsyncGenerator,
}

pub(crate) enum RemainingEntries {
    Values(Vec<JsValue>),
    Pairs(Vec<(JsValue, JsValue)>),
}

pub(crate) fn function_syntax(object: &JsObject) -> Option<FunctionSyntax> {
    let is_class = || JsValue::from(object.clone()).display().to_string().starts_with("[class");
    let syntax = || if is_class() { FunctionSyntax::Class } else { FunctionSyntax::Plain };
    object.is::<OrdinaryFunction>().then(syntax)
}

pub(crate) fn proxy_parts(_: &JsObject) -> Option<(JsObject, JsObject)> {
    None
}

pub(crate) fn remaining_entries(_: &JsObject) -> Option<RemainingEntries> {
    None
}

pub(crate) fn call_sites(_: &boa_engine::Context) -> std::vec::IntoIter<boa_engine::StackFrame> {
    Vec::new().into_iter()
}
