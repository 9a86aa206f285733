//! The ES modules through which `import` sees built-ins, JSON and CommonJS.

use std::path::{Path, PathBuf};

use boa_engine::job::PromiseJob;
use boa_engine::module::{SyntheticModule, SyntheticModuleInitializer};
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, Module, js_string};
use rustc_hash::FxHashSet;

use super::commonjs::{CommonJs, Role};
use super::registry::Registry;
use super::resolve;
use super::search::Required;
use super::{builtin, compile, graph, loose, path_value, scan, translate};
use crate::state::State;

pub(super) fn of_builtin(
    id: &str,
    is_wanted: impl Fn(&JsString) -> bool,
    context: &mut Context,
) -> JsResult<Module> {
    let exports = builtin::require_public(id, context)?.to_object(context)?;
    let mut names = enumerable_names(&exports, context)?;
    let absent = (State::of(context).library.absent_from)(id).into_iter().map(JsString::from);
    names.extend(absent.filter(|name| !names.contains(name)).collect::<Vec<_>>());
    names.retain(is_wanted);
    let all = [&names[..], &[js_string!("default")]].concat();
    let set_exports = |module: &SyntheticModule,
                       (exports, names): &(JsObject, Vec<JsString>),
                       context: &mut Context| {
        for name in names {
            module.set_export(name, exports.get(name.clone(), context)?)?;
        }
        module.set_export(&js_string!("default"), exports.clone().into())
    };
    let steps =
        SyntheticModuleInitializer::from_copy_closure_with_captures(set_exports, (exports, names));
    Ok(Module::synthetic(&all, steps, None, None, context))
}

/// Unlike `Object.keys`, this builds no lazy property.
fn enumerable_names(object: &JsObject, context: &mut Context) -> JsResult<Vec<JsString>> {
    let is_enumerable = |key: &_| object.borrow().properties().get(key)?.enumerable();
    let name = |key| match key {
        PropertyKey::String(ref name) if is_enumerable(&key) == Some(true) => Some(name.clone()),
        _ => None,
    };
    Ok(object.own_property_keys(context)?.into_iter().filter_map(name).collect())
}

/// Shares its value with `require`.
pub(super) fn of_json(path: &Path, context: &mut Context) -> JsResult<Module> {
    Ok(Module::from_value_as_default(run(&path_value(path), context)?, context))
}

fn run(filename: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    CommonJs::of(context)?.load(filename, &JsValue::undefined(), Role::Dependency, context)
}

/// The CommonJS module runs in its turn among the graph's ES modules, as `body`.
pub(super) fn of_commonjs(
    href: &str,
    path: &Path,
    source: &str,
    body: JsObject,
    context: &mut Context,
) -> JsResult<Module> {
    CommonJs::of(context)?.compiled.borrow_mut().insert(path.to_owned(), body);
    let names = commonjs_names(path, source, context);
    let whole = [js_string!("default"), js_string!("module.exports")];
    let all = [&names[..], &whole].concat();
    let is_translated = translate::applies(path, context);
    let evaluate = move |module: &SyntheticModule,
                         (href, filename, names, whole): &(
        JsString,
        JsValue,
        Vec<JsString>,
        [JsString; 2],
    ),
                         context: &mut Context| {
        let registry = Registry::of(context)?;
        registry.running_facades.borrow_mut().push(filename.to_string(context)?);
        let exports = run(filename, context);
        registry.running_facades.borrow_mut().pop();
        let exports = exports.inspect_err(|_| silence(href, context))?;
        if let Some(object) = exports.as_object() {
            for name in names {
                // A getter that throws leaves its export undefined.
                if object.has_own_property(name.clone(), context).unwrap_or(false) {
                    module
                        .set_export(name, object.get(name.clone(), context).unwrap_or_default())?;
                }
            }
        }
        whole.iter().try_for_each(|name| module.set_export(name, exports.clone()))?;
        // Its author wrote `export default`, whatever the tsconfig has made of that.
        if let Some(object) = exports.as_object().filter(|_| is_translated)
            && object.get(js_string!("__esModule"), context)?.to_boolean()
            && object.has_own_property(js_string!("default"), context)?
        {
            module.set_export(&whole[0], object.get(js_string!("default"), context)?)?;
        }
        Ok(())
    };
    let captures = (js_string!(href), path_value(path), names, whole);
    let steps = SyntheticModuleInitializer::from_copy_closure_with_captures(evaluate, captures);
    Ok(Module::synthetic(&all, steps, Some(path.to_owned()), None, context))
}

/// A facade that fails rejects a promise of its own, besides the importer's. That one is no news.
fn silence(href: &JsString, context: &mut Context) {
    let href = href.to_std_string_lossy();
    let job = PromiseJob::new(move |context| {
        if let Some(module) = Registry::of(context)?.get(&href) {
            graph::outcome(&module.evaluate(context)?, context).ok();
        }
        Ok(JsValue::undefined())
    });
    context.enqueue_job(job.into());
}

/// The names that a source exports, with those of the modules that it passes on.
fn commonjs_names(path: &Path, source: &str, context: &mut Context) -> Vec<JsString> {
    let mut names = FxHashSet::default();
    let mut seen = FxHashSet::<PathBuf>::default();
    let mut waiting = vec![(path.to_owned(), source.to_owned())];
    while let Some((path, source)) = waiting.pop() {
        let translation = translate::applies(&path, context).then(|| {
            translate::javascript(compile::stated_format(&path, context)?, &path, &source, context)
        });
        let translation = translation.and_then(Result::ok);
        let found = scan::exports::scan(translation.as_ref().map_or(&source, |it| &it.code));
        names.extend(found.names.into_iter().map(JsString::from));
        for specifier in found.reexports {
            let places = resolve::places(specifier, &path, context);
            if let Ok(Some(Required::File(file))) = loose::require(specifier, places, context)
                && seen.insert(file.clone())
                && let Ok(source) = compile::read(&file, context)
            {
                waiting.push((file, source));
            }
        }
    }
    names.into_iter().collect()
}
