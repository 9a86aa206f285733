//! `node:os`.

use boa_engine::object::IntegrityLevel;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use indexmap::IndexMap;
use jsrun_host::State;
use jsrun_host::bind::{self, Members, Options, key};
use jsrun_world::machine::{Cpu, Machine, arch, platform};
use jsrun_world::{Errno, Signal};

use crate::buffer::{self, Encoding};
use crate::process::{self, Fact, look_up};

/// What needs the embedder's grant of the environment.
const FACTS: &[(&str, Fact)] = &[
    ("availableParallelism", |machine, _| Some(machine.parallelism().into())),
    ("cpus", cpus),
    ("freemem", |machine, _| machine.free_memory().map(JsValue::from)),
    ("hostname", |machine, _| Some(string(&machine.uname().nodename))),
    ("loadavg", |machine, context| Some(bind::array(machine.load_average(), context))),
    ("machine", |machine, _| Some(string(&machine.uname().machine))),
    ("networkInterfaces", interfaces),
    ("release", |machine, _| Some(string(&machine.uname().release))),
    ("totalmem", |machine, _| machine.total_memory().map(JsValue::from)),
    ("type", |machine, _| Some(string(&machine.uname().sysname))),
    ("uptime", |machine, context| {
        State::of(context).world.races.show_stamp();
        machine.uptime().map(JsValue::from)
    }),
    ("version", |machine, _| Some(string(&machine.uname().version))),
];

const PRIORITIES: [(&str, i32); 6] = [
    ("PRIORITY_LOW", 19),
    ("PRIORITY_BELOW_NORMAL", 10),
    ("PRIORITY_NORMAL", 0),
    ("PRIORITY_ABOVE_NORMAL", -7),
    ("PRIORITY_HIGH", -14),
    ("PRIORITY_HIGHEST", -20),
];

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let members = FACTS.iter().fold(Members::new(context), |members, &(name, fact)| {
        members.closure(name, 0, move |_, _, context| look_up(&format!("os.{name}"), fact, context))
    });
    members
        .method("userInfo", 1, user_info)
        .method("arch", 0, |_, _, _| Ok(string(arch())))
        .method("platform", 0, |_, _, _| Ok(string(platform())))
        .method("endianness", 0, |_, _, _| {
            Ok(string(if cfg!(target_endian = "big") { "BE" } else { "LE" }))
        })
        .method("homedir", 0, |_, _, context| match variable(&["HOME"], context)? {
            Some(home) => Ok(string(&home)),
            None => {
                look_up("os.homedir", |machine, _| Some(string(&machine.user()?.home)), context)
            }
        })
        .method("tmpdir", 0, |_, _, context| {
            let folder =
                variable(&["TMPDIR", "TMP", "TEMP"], context)?.unwrap_or_else(|| "/tmp".into());
            Ok(string(folder.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(&folder)))
        })
        .unsupported("os", &["getPriority", "setPriority"])
        .lazy("constants", constants)
        .value("EOL", js_string!("\n"))
        .value("devNull", js_string!("/dev/null"))
        .into_result()
}

fn string(text: &str) -> JsValue {
    JsString::from(text).into()
}

/// The first of these variables that is set.
fn variable(names: &[&str], context: &mut Context) -> JsResult<Option<String>> {
    for name in names {
        if let Some(value) = process::variable(name, context)?.filter(|it| !it.is_empty()) {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

fn cpus(machine: &dyn Machine, context: &mut Context) -> Option<JsValue> {
    let describe = |cpu: Cpu| {
        let times = ["user", "nice", "sys", "idle", "irq"].into_iter().zip(cpu.times);
        let times = times.fold(Members::new(context), |all, (name, time)| all.value(name, time));
        let members =
            Members::new(context).value("model", string(&cpu.model)).value("speed", cpu.speed);
        JsValue::from(members.value("times", times.finish()).finish())
    };
    let cpus: Vec<_> = machine.cpus()?.into_iter().map(describe).collect();
    Some(bind::array(cpus, context))
}

fn interfaces(machine: &dyn Machine, context: &mut Context) -> Option<JsValue> {
    let mut by_name = IndexMap::<_, Vec<_>>::new();
    for it in machine.interfaces()? {
        let members = Members::new(context)
            .value("address", string(&it.address.to_string()))
            .value("netmask", string(&it.netmask.to_string()))
            .value("family", string(if it.address.is_ipv4() { "IPv4" } else { "IPv6" }))
            .value("mac", string(it.mac.as_deref().unwrap_or("00:00:00:00:00:00")))
            .value("internal", it.address.is_loopback())
            .value("cidr", string(&format!("{}/{}", it.address, it.prefix)));
        let members =
            if it.address.is_ipv6() { members.value("scopeid", it.scope) } else { members };
        by_name.entry(it.name).or_default().push(members.finish());
    }
    let all = bind::object(context);
    for (name, addresses) in by_name {
        let addresses = bind::array(addresses, context);
        Members::of(&all, context).value(&name, addresses);
    }
    Some(all.into())
}

fn user_info(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let info = look_up("os.userInfo", user, context)?.to_object(context)?;
    let options = Options::new(arguments.get_or_undefined(0));
    let name = options.get(key!("encoding"), context)?.as_string().unwrap_or_default();
    for key in ["username", "homedir", "shell"].map(JsString::from) {
        let bytes = Encoding::Utf8.encode(&info.get(key.clone(), context)?.to_string(context)?);
        let value = match Encoding::from_name(&name) {
            Some(encoding) => buffer::decoded(encoding.decode(&bytes), context)?,
            None if name == "buffer" => buffer::from_bytes(&bytes, context)?,
            None => break,
        };
        info.set(key, value, true, context)?;
    }
    Ok(info.into())
}

fn user(machine: &dyn Machine, context: &mut Context) -> Option<JsValue> {
    let user = machine.user()?;
    let members = Members::of(&JsObject::with_null_proto(), context)
        .value("uid", user.uid)
        .value("gid", user.gid)
        .value("username", string(&user.name))
        .value("homedir", string(&user.home))
        .value("shell", string(&user.shell));
    Some(members.finish().into())
}

fn constants(context: &mut Context) -> JsResult<JsValue> {
    let table = || Members::of(&JsObject::with_null_proto(), context);
    let errno = Errno::ALL.iter().fold(table(), |all, it| all.value(it.name, it.number));
    let signals = Signal::ALL.iter().fold(table(), |all, it| all.value(it.name, it.number));
    let signals = signals.finish();
    let priority = PRIORITIES.into_iter().fold(table(), |all, it| all.value(it.0, it.1));
    let constants = table().value("errno", errno.finish()).value("signals", signals.clone());
    let constants = constants.value("priority", priority.finish()).finish();
    signals.set_integrity_level(IntegrityLevel::Frozen, context)?;
    Ok(constants.into())
}
