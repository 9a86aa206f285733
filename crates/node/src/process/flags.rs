//! Node's flags, as a script meets them.

use boa_engine::{Context, JsArgs, JsResult, JsValue, heap, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, errors};

use crate::call_export;

/// What Node 26 allows in `NODE_OPTIONS`. Tools tell its flags from their own by this.
const IN_ENVIRONMENT: &str = include_str!("flags.txt");
/// The starts of those that it takes only as arguments, V8's among them.
const AS_ARGUMENTS: [&str; 12] = [
    "--allow-",
    "--bench",
    "--build-",
    "--completion-",
    "--experimental-",
    "--harmony",
    "--prof",
    "--run",
    "--test-",
    "--trace-",
    "--v8-",
    "--vfs-",
];

/// Whether Node has a flag of this name.
pub fn is_flag_of_node(name: &str) -> bool {
    IN_ENVIRONMENT.split_whitespace().any(|flag| flag == name.replace('_', "-"))
        || AS_ARGUMENTS.iter().any(|start| name.starts_with(start))
        || name.strip_prefix("--no-").is_some_and(|rest| is_flag_of_node(&format!("--{rest}")))
}

/// Does what the flags ask before any script runs.
pub fn apply_flags(context: &mut Context) -> JsResult<()> {
    let flags = &State::of(context).flags;
    // A variable that is set stays as it is, so the last file goes first.
    for path in flags.env_files.iter().rev() {
        let path = js_string!(&*path.to_string_lossy());
        call_export("internal/process/extras", "loadEnvFile", &[path.into()], context)?;
    }
    if let Some(order) = &flags.dns_result_order {
        call_export("dns", "setDefaultResultOrder", &[js_string!(&**order).into()], context)?;
    }
    if let Some(limit) = flags.stack_trace_limit {
        let class = context.intrinsics().constructors().error().constructor();
        class.set(js_string!("stackTraceLimit"), limit, true, context)?;
    }
    if flags.expose_gc {
        Members::of(&context.global_object(), context).method("gc", 0, |_, _, _| {
            heap::collect();
            Ok(JsValue::undefined())
        });
    }
    Ok(())
}

pub(super) fn add<'a>(members: Members<'a>, state: &State) -> Members<'a> {
    let switches = [
        ("noDeprecation", state.flags.no_deprecation),
        ("throwDeprecation", state.flags.throw_deprecation),
        ("traceDeprecation", state.flags.trace_deprecation),
    ];
    let on = switches.into_iter().filter(|switch| switch.1);
    on.fold(members, |members, (name, _)| members.value(name, true))
        .getter("sourceMapsEnabled", |_, context| {
            Ok((!State::of(context).ignores_source_maps.get()).into())
        })
        .method("setSourceMapsEnabled", 1, |_, arguments, context| {
            let is_on = errors::expect_boolean("enabled", arguments.get_or_undefined(0), context)?;
            State::of(context).ignores_source_maps.set(!is_on);
            Ok(JsValue::undefined())
        })
        .lazy("execArgv", |context| {
            let state = State::of(context);
            Ok(bind::array(state.flags.exec_argv.iter().map(|it| js_string!(&**it)), context))
        })
        .lazy("allowedNodeEnvironmentFlags", |context| {
            let names = js_string!(IN_ENVIRONMENT).into();
            call_export("internal/process/extras", "flagSet", &[names], context)
        })
}
