//! What a script can learn about its process.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::{Members, errors, system};
use jsrun_host::modules::working_directory;
use jsrun_world::machine::{Machine, arch, platform};

/// The Node release whose behaviour jsrun follows, for packages that check.
const NODE_VERSION: &str = "26.10.0";
/// With the parts of that release from whose numbers packages tell what the language has.
const VERSIONS: [(&str, &str); 5] = [
    ("node", NODE_VERSION),
    ("jsrun", env!("CARGO_PKG_VERSION")),
    ("modules", "147"),
    ("uv", "1.52.1"),
    ("v8", "14.6.202.34-node.34"),
];

const IDS: &[(&str, Fact)] = &[
    ("getgroups", |machine, context| {
        let (mut groups, own) = (machine.groups()?, machine.effective_ids().group);
        groups.extend(Some(own).filter(|own| !groups.contains(own)));
        Some(JsArray::from_iter(groups.into_iter().map(JsValue::from), context).into())
    }),
    ("getuid", |machine, _| Some(machine.real_ids().user.into())),
    ("getgid", |machine, _| Some(machine.real_ids().group.into())),
    ("geteuid", |machine, _| Some(machine.effective_ids().user.into())),
    ("getegid", |machine, _| Some(machine.effective_ids().group.into())),
];

/// Gives a fact about the machine, or `None` if this system does not tell.
pub(crate) type Fact = fn(&dyn Machine, &mut Context) -> Option<JsValue>;

/// A fact that needs the grant of the environment. `name` is the function that gives it.
pub(crate) fn look_up(name: &str, fact: Fact, context: &mut Context) -> JsResult<JsValue> {
    let machine = system::granted(|world| &world.machine, format_args!("use {name}"), context)?;
    fact(&*machine, context)
        .ok_or_else(|| errors::unsupported(&format!("{name} on this system"), context))
}

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    let members = IDS.iter().fold(members, |members, &(name, id)| {
        members
            .closure(name, 0, move |_, _, context| look_up(&format!("process.{name}"), id, context))
    });
    members
        .value("title", js_string!("jsrun"))
        .lazy("version", |_| Ok(js_string!(format!("v{NODE_VERSION}")).into()))
        .lazy("versions", |context| {
            let versions = VERSIONS.map(|(name, version)| (name, js_string!(version))).into_iter();
            versions.fold(Members::new(context), |all, it| all.value(it.0, it.1)).into_result()
        })
        .lazy("release", |context| {
            Ok(Members::new(context).value("name", js_string!("node")).finish().into())
        })
        .value("platform", js_string!(platform()))
        .value("arch", js_string!(arch()))
        .lazy("pid", |context| Ok(shown_id(|identity| identity.id, context)))
        .lazy("ppid", |context| Ok(shown_id(|identity| identity.parent, context)))
        .lazy("features", features)
        .lazy("mainModule", jsrun_host::modules::require_main)
        .lazy("argv", |context| {
            let state = State::of(context);
            let argv =
                state.world.process.arguments.iter().map(|text| js_string!(text.as_str()).into());
            Ok(JsArray::from_iter(argv, context).into())
        })
        .value("debugPort", 9229)
        .value("domain", JsValue::null())
        .lazy("execPath", program)
        .lazy("argv0", program)
        .lazy("env", super::env::object)
        .method("cwd", 0, cwd)
        .method("chdir", 1, chdir)
        .method("umask", 1, umask)
}

fn features(context: &mut Context) -> JsResult<JsValue> {
    let has = Members::new(context).value("ipv6", true).value("require_module", true);
    let has = has.value("typescript", js_string!("transform"));
    let tls = ["tls", "tls_alpn", "tls_sni"].into_iter();
    let has = tls.fold(has, |members, name| members.value(name, cfg!(feature = "tls")));
    let lacks = ["cached_builtins", "debug", "inspector", "openssl_is_boringssl", "tls_ocsp", "uv"];
    Ok(lacks.into_iter().fold(has, |members, name| members.value(name, false)).finish().into())
}

/// Only reads, since the mask is shared by every runtime in the process.
fn umask(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if !arguments.get_or_undefined(0).is_undefined() {
        return Err(match super::InWorker::of(context) {
            Some(_) => super::thread::refusal("Setting process.umask()", context),
            None => errors::unsupported("setting process.umask", context),
        });
    }
    look_up("process.umask", |machine, _| machine.umask().map(JsValue::from), context)
}

fn shown_id(which: fn(jsrun_world::Identity) -> i32, context: &Context) -> JsValue {
    let world = &State::of(context).world;
    world.races.show_id(which(world.process.identity)).into()
}

pub(super) fn pid(state: &State) -> i32 {
    state.world.process.identity.id
}

fn program(context: &mut Context) -> JsResult<JsValue> {
    Ok(js_string!(
        State::of(context).world.process.arguments.first().map_or("jsrun", String::as_str)
    )
    .into())
}

fn cwd(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(js_string!(&*working_directory(context).to_string_lossy()).into())
}

fn chdir(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let to = errors::expect_string("directory", arguments.get_or_undefined(0), context)?;
    let paths = [working_directory(context), to.to_std_string_lossy().into()];
    State::of(context).world.races.take_away(false);
    let changed =
        system::granted(|world| &world.files, "use process.chdir", context)?.change_dir(&paths[1]);
    changed.map_err(|error| system::system_error(&error, "chdir", &paths, context))?;
    Ok(JsValue::undefined())
}
