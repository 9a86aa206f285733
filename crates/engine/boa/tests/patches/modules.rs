use std::rc::Rc;

use boa_engine::module::MapModuleLoader;
use boa_engine::{Context, JsResult, Module, Source};

/// Links the first of these modules, which are named by their place in the list.
fn link(sources: &[&str]) -> (JsResult<Module>, Context) {
    let loader = Rc::new(MapModuleLoader::new());
    let mut context = Context::builder().module_loader(loader.clone()).build().unwrap();
    let parse = |source| Module::parse(Source::from_bytes(source), None, &mut context).unwrap();
    let modules: Vec<_> = sources.iter().map(parse).collect();
    for (name, module) in modules.iter().enumerate() {
        loader.insert(name.to_string(), module.clone());
    }
    modules[0].load(&mut context);
    context.run_jobs().unwrap();
    let first_try = modules[0].link(&mut context).is_ok();
    let linked = modules[0].link(&mut context).map(|()| modules[0].clone());
    assert_eq!(first_try, linked.is_ok());
    (linked, context)
}

#[test]
fn a_cycle_with_a_missing_export_fails_to_link() {
    let (linked, _) = link(&["import { misspelt } from '1'", "import '0'"]);
    let error = linked.unwrap_err().to_string();
    assert!(error.starts_with("SyntaxError") && error.contains("misspelt"), "{error}");
}

#[test]
fn finds_local_and_indirect_exports() {
    let (linked, mut context) = link(&[
        "export const a = 1, b = 2; export { c as d, e } from '1'; export * from '1'",
        "export const c = 3, e = 4",
    ]);
    let module = linked.unwrap();
    module.evaluate(&mut context).unwrap();
    let value =
        |name: &str| module.get_value(boa_engine::JsString::from(name), &mut context).unwrap();
    assert_eq!(["a", "b", "c", "d", "e"].map(value), [1, 2, 3, 3, 4].map(Into::into));
}
