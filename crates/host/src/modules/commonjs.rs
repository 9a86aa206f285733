//! CommonJS modules. Each step of `require` is a function on `Module`, since tools replace them:
//! `module.require`, `_load`, `_resolveFilename`, `module.load`, `_extensions`, `module._compile`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{
    Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string,
};
use rustc_hash::FxHashMap;

use super::compile::{self, Compiled};
use super::registry::Registry;
use super::resolve;
use super::search::{self, Places, Required};
use super::{builtin, folder_of, graph, loose, path_value};
use crate::bind::{self, Members, errors, utf8};

pub struct CommonJs {
    /// `Module`.
    pub class: JsObject,
    prototype: JsObject,
    /// Each module's `parent`, under a key that scripts do not stumble on.
    parent: boa_engine::JsSymbol,
    pub main: RefCell<Option<JsObject>>,
    /// Files that had to be compiled to learn their format, and have yet to run.
    pub compiled: RefCell<FxHashMap<PathBuf, JsObject>>,
}

impl CommonJs {
    pub fn of(context: &mut Context) -> JsResult<Rc<Self>> {
        bind::local(context, |context| {
            let (class, prototype) = bind::class("Module", 0, construct, context);
            Members::of(&prototype, context)
                .frameless()
                .method("load", 1, load_file)
                .method("require", 1, require_from)
                .method("_compile", 2, run_source)
                .hidden()
                .accessor("parent", get_parent, Some(set_parent));
            let extensions = Members::of(&JsObject::with_null_proto(), context)
                .frameless()
                .method(".js", 2, load_javascript)
                .method(".json", 2, load_json)
                .method(".node", 2, |_, _, context| {
                    Err(errors::unsupported("native addons", context))
                });
            Members::of(&class, context)
                .frameless()
                .value("_cache", JsObject::with_null_proto())
                .value("_extensions", extensions.finish())
                .method("_load", 3, load)
                .method("_resolveFilename", 4, resolve_filename);
            let parent = bind::symbol("parent")?;
            Ok(Self {
                class,
                prototype,
                parent,
                main: RefCell::default(),
                compiled: RefCell::default(),
            })
        })
    }

    fn table(&self, name: JsString, context: &mut Context) -> JsResult<JsObject> {
        self.class.get(name, context)?.to_object(context)
    }

    /// A module that has not run. It becomes a child of `parent`, if that is a module.
    fn create(&self, id: &JsValue, parent: &JsValue, context: &mut Context) -> JsResult<JsObject> {
        let path = PathBuf::from(id.to_string(context)?.to_std_string_lossy());
        let folder = Some(folder_of(&path)).filter(|folder| *folder != "").unwrap_or(".".as_ref());
        let module = bind::instance(&self.prototype, context);
        let children = JsArray::from_iter([], context);
        Members::of(&module, context)
            .value("id", id.clone())
            .value("path", path_value(folder))
            .value("exports", bind::object(context))
            .value("filename", JsValue::null())
            .value("loaded", false)
            .value("children", children)
            .hidden()
            .keyed(self.parent.clone(), parent.clone());
        adopt(parent, &module, context)?;
        Ok(module)
    }

    /// A module that stands for code at `path` which is run some other way.
    pub fn stand_in(&self, id: &Path, path: &Path, context: &mut Context) -> JsResult<JsObject> {
        let module = self.create(&path_value(id), &JsValue::undefined(), context)?;
        place(&module, path, context)?;
        Ok(module)
    }

    /// The exports of the file at a resolved path, which runs unless the cache has it.
    pub(super) fn load(
        &self,
        filename: &JsValue,
        parent: &JsValue,
        role: Role,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let cache = self.table(js_string!("_cache"), context)?;
        let key = filename.to_property_key(context)?;
        if let Some(module) = cache.get(key.clone(), context)?.as_object() {
            // An ES module has no unfinished exports to give a cycle.
            let path = path_argument("filename", filename, context)?;
            if !module.get(js_string!("loaded"), context)?.to_boolean()
                && let Some(source) = Registry::of(context)?.source_at(&path)
            {
                return graph::require(&source, &path, parent, context);
            }
            adopt(parent, &module, context)?;
            return module.get(js_string!("exports"), context);
        }
        let module = self.create(filename, parent, context)?;
        if role == Role::Main {
            module.set(js_string!("id"), js_string!("."), true, context)?;
            self.main.replace(Some(module.clone()));
        }
        cache.set(key.clone(), module.clone(), true, context)?;
        if let Err(error) =
            bind::invoke(&module, js_string!("load"), std::slice::from_ref(filename), context)
        {
            cache.delete_property_or_throw(key, context)?;
            disown(parent, &module, context)?;
            return Err(error);
        }
        module.get(js_string!("exports"), context)
    }

    /// The `require` function of `module`.
    pub fn require_function(&self, module: &JsObject, context: &mut Context) -> JsResult<JsObject> {
        let require =
            |_: &JsValue, arguments: &[JsValue], module: &JsObject, context: &mut Context| {
                bind::invoke(module, js_string!("require"), arguments, context)
            };
        let require = NativeFunction::from_copy_closure_with_captures(require, module.clone());
        let require = bind::frameless("require", 1, require, context);
        let resolve = bind::closure("resolve", module.clone(), require_resolve, context);
        let paths = bind::closure("paths", module.clone(), require_resolve_paths, context);
        Members::of(&resolve, context).value("paths", paths);
        let extensions = self.table(js_string!("_extensions"), context)?;
        let cache = self.table(js_string!("_cache"), context)?;
        Ok(Members::of(&require, context)
            .value("resolve", resolve)
            .value("main", self.main.borrow().clone().map(JsValue::from).unwrap_or_default())
            .value("extensions", extensions)
            .value("cache", cache)
            .finish())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Main,
    Dependency,
}

fn construct(class: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = arguments.first().filter(|id| !id.is_undefined()).cloned();
    let id = id.unwrap_or_else(|| JsString::default().into());
    let module = CommonJs::of(context)?.create(&id, arguments.get_or_undefined(1), context)?;
    if let Some(class) = class.as_object() {
        module.set_prototype(class.get(js_string!("prototype"), context)?.as_object());
    }
    Ok(module.into())
}

fn get_parent(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    this.to_object(context)?.get(CommonJs::of(context)?.parent.clone(), context)
}

fn set_parent(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (key, parent) = (CommonJs::of(context)?.parent.clone(), arguments.get_or_undefined(0));
    this.to_object(context)?.set(key, parent.clone(), true, context).map(JsValue::from)
}

fn children(parent: &JsValue, context: &mut Context) -> JsResult<Option<JsArray>> {
    let Some(parent) = parent.as_object() else { return Ok(None) };
    let children = parent.get(js_string!("children"), context)?.as_object();
    Ok(children.and_then(|children| JsArray::from_object(children).ok()))
}

fn adopt(parent: &JsValue, child: &JsObject, context: &mut Context) -> JsResult<()> {
    if let Some(children) = children(parent, context)?
        && children.index_of(child.clone(), None, context)?.is_none()
    {
        children.push(child.clone(), context)?;
    }
    Ok(())
}

fn disown(parent: &JsValue, child: &JsObject, context: &mut Context) -> JsResult<()> {
    if let Some(children) = children(parent, context)?
        && let Some(index) = children.index_of(child.clone(), None, context)?
    {
        bind::invoke(&children, js_string!("splice"), &[index.into(), 1.into()], context)?;
    }
    Ok(())
}

fn path_argument(name: &str, value: &JsValue, context: &mut Context) -> JsResult<PathBuf> {
    Ok(errors::expect_string(name, value, context)?.to_std_string_lossy().into())
}

fn filename(module: &JsValue, context: &mut Context) -> JsResult<Option<PathBuf>> {
    let Some(module) = module.as_object() else { return Ok(None) };
    let filename = module.get(js_string!("filename"), context)?.as_string();
    Ok(filename.map(|filename| filename.to_std_string_lossy().into()))
}

/// Gives a module its `filename` and `paths`.
fn place(module: &JsObject, path: &Path, context: &mut Context) -> JsResult<()> {
    module.set(js_string!("filename"), path_value(path), true, context)?;
    let paths = search_paths(folder_of(path), context);
    module.set(js_string!("paths"), paths, true, context).map(drop)
}

pub fn search_paths(folder: &Path, context: &mut Context) -> JsArray {
    JsArray::from_iter(search::shelves(folder).map(|shelf| path_value(&shelf)), context)
}

/// `module.require(id)`.
fn require_from(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = arguments.get_or_undefined(0);
    if errors::expect_string("id", id, context)?.is_empty() {
        return Err(errors::invalid_arg_value("id", id, "must be a non-empty string", context));
    }
    let arguments = [id.clone(), this.clone(), false.into()];
    bind::invoke(&CommonJs::of(context)?.class, js_string!("_load"), &arguments, context)
}

/// `Module._load(request, parent)`.
fn load(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let request = errors::expect_string("request", arguments.get_or_undefined(0), context)?;
    let request = request.to_std_string_lossy();
    if let Some(id) = request.strip_prefix("node:") {
        return builtin::require_public(id, context);
    }
    let commonjs = CommonJs::of(context)?;
    let filename =
        bind::invoke(&commonjs.class, js_string!("_resolveFilename"), arguments, context)?;
    match builtin::id_of(&filename.to_string(context)?.to_std_string_lossy()) {
        Some(id) => builtin::require_public(id, context),
        None => commonjs.load(&filename, arguments.get_or_undefined(1), Role::Dependency, context),
    }
}

/// `Module._resolveFilename(request, parent, isMain, { paths })`.
fn resolve_filename(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (given, parent) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
    let request = errors::expect_string("request", given, context)?.to_std_string_lossy();
    if builtin::id_of(&request).is_some() {
        return Ok(given.clone());
    }
    let places = places(&request, parent, arguments.get_or_undefined(3), context)?;
    match loose::require(&request, places, context)? {
        Some(Required::Builtin(id)) => return Ok(js_string!(format!("node:{id}")).into()),
        Some(Required::File(path)) => return Ok(path_value(&path)),
        None => {}
    }
    let stack = require_stack(parent, context)?;
    let message = format!("Cannot find module '{request}'{}", show_stack(&stack));
    let error = JsError::from(boa_engine::JsNativeError::error().with_message(message));
    let error = errors::with_property(error, "code", js_string!("MODULE_NOT_FOUND"), context);
    let stack = JsArray::from_iter(stack.iter().map(|path| path_value(path)), context);
    Err(errors::with_property(error, "requireStack", stack, context))
}

/// Where to look for `request`, which scripts steer by `module.paths` and `require.extensions`.
fn places(
    request: &str,
    parent: &JsValue,
    options: &JsValue,
    context: &mut Context,
) -> JsResult<Places> {
    let asker = filename(parent, context)?.filter(|file| file.is_absolute());
    let asker = asker.unwrap_or_else(|| super::working_directory(context).join("[eval]"));
    let starts = listed_paths(options, context)?;
    let folders = if search::is_path(request) {
        starts.unwrap_or_else(|| vec![folder_of(&asker).to_owned()])
    } else {
        let shelves = match starts {
            Some(starts) => starts.iter().flat_map(|start| search::shelves(start)).collect(),
            None => listed_paths(parent, context)?.unwrap_or_default(),
        };
        [shelves, resolve::global_shelves(context)].concat()
    };
    let extensions = CommonJs::of(context)?.table(js_string!("_extensions"), context)?;
    let extensions =
        extensions.own_property_keys(context)?.iter().map(ToString::to_string).collect();
    Ok(Places { asker, folders, extensions })
}

/// The `paths` of a module or of options, made absolute.
fn listed_paths(owner: &JsValue, context: &mut Context) -> JsResult<Option<Vec<PathBuf>>> {
    let paths = owner.as_object().map(|owner| owner.get(js_string!("paths"), context));
    let Some(paths) = paths.transpose()?.filter(|paths| !paths.is_undefined()) else {
        return Ok(None);
    };
    let Some(list) = paths.as_object().and_then(|list| JsArray::from_object(list).ok()) else {
        return Err(errors::invalid_arg_value("options.paths", &paths, "is invalid", context));
    };
    (0..list.length(context)?)
        .map(|index| {
            let path = path_argument("path", &list.get(index, context)?, context)?;
            Ok(Some(bind::paths::joined(
                &super::working_directory(context).join(path),
                "".as_ref(),
            )))
        })
        .collect()
}

/// The files of a module and its ancestors.
pub(super) fn require_stack(module: &JsValue, context: &mut Context) -> JsResult<Vec<PathBuf>> {
    let (mut module, mut stack) = (module.clone(), Vec::new());
    while let Some(path) = filename(&module, context)?.filter(|path| !stack.contains(path)) {
        stack.push(path);
        module = get_parent(&module, &[], context)?;
    }
    Ok(stack)
}

pub(super) fn show_stack(stack: &[PathBuf]) -> String {
    let lines = stack.iter().map(|path| format!("\n- {}", path.display()));
    (!stack.is_empty()).then(|| "\nRequire stack:".to_owned()).into_iter().chain(lines).collect()
}

fn require_resolve(
    _: &JsValue,
    arguments: &[JsValue],
    module: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let [request, options] = [0, 1].map(|index| arguments.get_or_undefined(index).clone());
    let arguments = [request, module.clone().into(), false.into(), options];
    bind::invoke(&CommonJs::of(context)?.class, js_string!("_resolveFilename"), &arguments, context)
}

fn require_resolve_paths(
    _: &JsValue,
    arguments: &[JsValue],
    module: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let request = errors::expect_string("request", arguments.get_or_undefined(0), context)?;
    match request.to_std_string_lossy().as_str() {
        request if builtin::id_of(request).is_some() => Ok(JsValue::null()),
        request if request.starts_with('.') => {
            Ok(JsArray::from_iter([module.get(js_string!("path"), context)?], context).into())
        }
        _ => module.get(js_string!("paths"), context),
    }
}

/// `module.load(filename)`.
fn load_file(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (module, filename) = (this.to_object(context)?, arguments.get_or_undefined(0));
    let path = path_argument("filename", filename, context)?;
    place(&module, &path, context)?;
    let extensions = CommonJs::of(context)?.table(js_string!("_extensions"), context)?;
    let extension = js_string!(format!(".{}", path.extension().unwrap_or_default().display()));
    let is_known = extensions.has_property(extension.clone(), context)?;
    let extension = if is_known { extension } else { js_string!(".js") };
    bind::invoke(&extensions, extension, &[this.clone(), filename.clone()], context)?;
    module.set(js_string!("loaded"), true, true, context)?;
    Ok(JsValue::undefined())
}

/// `Module._extensions['.json'](module, filename)`.
fn load_json(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let path = path_argument("filename", arguments.get_or_undefined(1), context)?;
    let value = compile::json(&path, &compile::read(&path, context)?, context)?;
    let module = arguments.get_or_undefined(0).to_object(context)?;
    module.set(js_string!("exports"), value, true, context)?;
    Ok(JsValue::undefined())
}

/// `Module._extensions['.js'](module, filename)`.
fn load_javascript(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let module = arguments.get_or_undefined(0).to_object(context)?;
    let filename = arguments.get_or_undefined(1);
    let path = path_argument("filename", filename, context)?;
    let compiled = CommonJs::of(context)?.compiled.borrow_mut().remove(&path);
    let compiled = match compiled {
        Some(body) => Compiled::CommonJs(body),
        None if let Some(known) = Registry::of(context)?.source_at(&path) => {
            Compiled::Module(known)
        }
        None => {
            let source = js_string!(compile::read(&path, context)?).into();
            return bind::invoke(
                &module,
                js_string!("_compile"),
                &[source, filename.clone()],
                context,
            );
        }
    };
    run(compiled, &module, &path, context)
}

/// `module._compile(source, filename)`.
fn run_source(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = errors::expect_string("content", arguments.get_or_undefined(0), context)?;
    let path = path_argument("filename", arguments.get_or_undefined(1), context)?;
    let compiled = compile::file(&path, &utf8(&source), context)?;
    run(compiled, &this.to_object(context)?, &path, context)
}

fn run(
    compiled: Compiled,
    module: &JsObject,
    path: &Path,
    context: &mut Context,
) -> JsResult<JsValue> {
    match compiled {
        Compiled::CommonJs(body) => {
            let exports = module.get(js_string!("exports"), context)?;
            let require = CommonJs::of(context)?.require_function(module, context)?.into();
            let (file, folder) = (path_value(path), path_value(folder_of(path)));
            body.call(
                &exports,
                &[exports.clone(), require, module.clone().into(), file, folder],
                context,
            )
        }
        Compiled::Module(source) => {
            let parent = get_parent(&module.clone().into(), &[], context)?;
            let exports = graph::require(&source, path, &parent, context)?;
            module.set(js_string!("exports"), exports, true, context)?;
            Ok(JsValue::undefined())
        }
    }
}
