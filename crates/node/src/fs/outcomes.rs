//! Results as scripts see them, with the classes `Stats` and `Dirent`.

use std::path::Path;
use std::rc::Rc;

use boa_engine::property::Attribute;
use boa_engine::{
    Context, JsArgs, JsBigInt, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string, watch,
};
use jsrun_host::State;
use jsrun_host::bind::paths::joined;
use jsrun_host::bind::{self, Members, errors};
use jsrun_world::files::{Capacity, Kind, Stat};

use super::work::{Entry, Outcome, Precision, Spelling};
use crate::buffer::{self, ByteView};
use crate::process;

/// Each kind of file: the method that asks for it, and its `UV_DIRENT_*` number less one.
const KINDS: [(Kind, &str); 7] = [
    (Kind::File, "isFile"),
    (Kind::Directory, "isDirectory"),
    (Kind::Symlink, "isSymbolicLink"),
    (Kind::Fifo, "isFIFO"),
    (Kind::Socket, "isSocket"),
    (Kind::CharacterDevice, "isCharacterDevice"),
    (Kind::BlockDevice, "isBlockDevice"),
];

/// The part of a mode that is a `Kind`. It is zero in the stats of a watched file that is not there.
const TYPE_BITS: u32 = 0o170_000;

const COUNTS: [&str; 10] =
    ["dev", "mode", "nlink", "uid", "gid", "rdev", "blksize", "ino", "size", "blocks"];
const TIMES: [&str; 4] = ["atime", "mtime", "ctime", "birthtime"];

/// Each class as its constructor and its prototype.
pub(super) struct Classes {
    pub stats: (JsObject, JsObject),
    big_stats: (JsObject, JsObject),
    capacity: (JsObject, JsObject),
    pub dirent: (JsObject, JsObject),
    dirent_type: JsSymbol,
    /// The names of the fields of `Stats`, made once.
    fields: Vec<JsString>,
}

impl Classes {
    pub fn of(context: &mut Context) -> JsResult<Rc<Self>> {
        bind::local(context, |context| {
            let dirent = bind::class("Dirent", 3, construct_dirent, context);
            let mut methods = Members::of(&dirent.1, context).hidden();
            for (number, (_, name)) in (1..).zip(KINDS) {
                methods = methods.closure(name, 0, move |this, _, context| {
                    let key = Self::of(context)?.dirent_type.clone();
                    let found = this.to_object(context)?.get(key, context)?;
                    Ok((found.as_i32() == Some(number)).into())
                });
            }
            let times = ["Ms", "Ns"]
                .into_iter()
                .flat_map(|unit| TIMES.map(|time| js_string!(format!("{time}{unit}"))));
            Ok(Self {
                stats: stats_class("Stats", context),
                big_stats: stats_class("BigIntStats", context),
                capacity: bind::class("StatFs", 0, errors::illegal_constructor, context),
                dirent,
                dirent_type: bind::symbol("type")?,
                fields: COUNTS.map(JsString::from).into_iter().chain(times).collect(),
            })
        })
    }

    fn dirent(&self, [name, kind, parent]: [JsValue; 3], context: &Context) -> JsValue {
        let dirent = Members::of(&bind::instance(&self.dirent.1, context), context);
        let dirent = dirent.value("name", name).value("parentPath", parent);
        dirent.keyed(self.dirent_type.clone(), kind).finish().into()
    }

    fn capacity(&self, capacity: Capacity, precision: Precision, context: &Context) -> JsValue {
        let Capacity { r#type, bsize, frsize, blocks, bfree, bavail, files, ffree } = capacity;
        let names = ["type", "bsize", "frsize", "blocks", "bfree", "bavail", "files", "ffree"];
        let fields =
            names.into_iter().zip([r#type, bsize, frsize, blocks, bfree, bavail, files, ffree]);
        let members = Members::of(&bind::instance(&self.capacity.1, context), context);
        let members = fields.fold(members, |all, (name, count)| match precision {
            Precision::Number => all.value(name, count),
            Precision::BigInt => all.value(name, JsBigInt::from(count)),
        });
        members.finish().into()
    }

    fn stats(&self, stat: &Stat, precision: Precision, context: &Context) -> JsValue {
        let Stat { dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks, .. } = *stat;
        let counts =
            [dev, mode.into(), nlink, uid.into(), gid.into(), rdev, blksize, ino, size, blocks];
        let times = [stat.atime, stat.mtime, stat.ctime, stat.birthtime];
        let (class, units) = match precision {
            Precision::Number => (&self.stats, 1),
            Precision::BigInt => (&self.big_stats, 2),
        };
        let (stats, mut names) = (bind::instance(&class.1, context), self.fields.iter().cloned());
        let members = Members::of(&stats, context);
        let mut members =
            counts.into_iter().zip(&mut names).fold(
                members,
                |all, (count, name)| match precision {
                    Precision::Number => all.keyed(name, count),
                    Precision::BigInt => all.keyed(name, JsBigInt::from(count)),
                },
            );
        let stamps =
            [1_000_000, 1].into_iter().take(units).flat_map(|unit| times.map(|it| (it, unit)));
        for ((time, unit), name) in stamps.zip(names) {
            let value = move || match (precision, time.split()) {
                (Precision::Number, (s, ns)) => JsValue::from(s as f64 * 1e3 + ns as f64 / 1e6),
                (Precision::BigInt, _) => JsBigInt::from(time.0 / unit).into(),
            };
            // Most scripts want a file's kind or size, and a search need not vary those.
            if watch::is_watched() {
                let show = move |context: &mut Context| {
                    State::of(context).world.races.show_stamp();
                    Ok(value())
                };
                stats.define_lazy(name, Attribute::all(), show, context);
            } else {
                members = members.keyed(name, value());
            }
        }
        members.finish().into()
    }
}

fn construct_dirent(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let fields = [0, 1, 2].map(|index| arguments.get_or_undefined(index).clone());
    Ok(Classes::of(context)?.dirent(fields, context))
}

/// Stand-ins for the file system make their own `Stats`, and then fill in the fields.
fn construct_stats(class: &JsValue, given: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    struct Warned;
    bind::local(context, |context| {
        let message = "fs.Stats constructor is deprecated.";
        process::warn("DeprecationWarning", message, Some("DEP0180"), context).map(|()| Warned)
    })?;
    let Some(class) = class.as_constructor() else { return Ok(JsValue::undefined()) };
    let prototype = class.get(js_string!("prototype"), context)?.to_object(context)?;
    let classes = Classes::of(context)?;
    let members = Members::of(&bind::instance(&prototype, context), context);
    let counts = classes.fields.iter().zip(given).take(COUNTS.len());
    counts.fold(members, |all, (name, value)| all.keyed(name.clone(), value.clone())).into_result()
}

fn stats_class(name: &str, context: &mut Context) -> (JsObject, JsObject) {
    let class = bind::class(name, 0, construct_stats, context);
    let field = |this: &JsValue, name: &str, context: &mut Context| {
        let value = this.to_object(context)?.get(js_string!(name), context)?;
        value.as_bigint().map_or_else(|| value.to_number(context), |big| Ok(big.to_f64()))
    };
    for (kind, name) in KINDS {
        Members::of(&class.1, context).closure(name, 0, move |this, _, context| {
            Ok((field(this, "mode", context)? as u32 & TYPE_BITS == kind as u32).into())
        });
    }
    // Each date is made on first use, and then is the object's own.
    for name in TIMES {
        let keep = move |this: &JsValue, arguments: &[JsValue], context: &mut Context| {
            let (object, date) = (this.to_object(context)?, arguments.get_or_undefined(0));
            object.create_data_property(js_string!(name), date.clone(), context)?;
            Ok(date.clone())
        };
        let make = move |this: &JsValue, _: &[JsValue], context: &mut Context| {
            let time = field(this, &format!("{name}Ms"), context)?.round();
            let date = context.intrinsics().constructors().date().constructor();
            keep(this, &[date.construct(&[time.into()], None, context)?.into()], context)
        };
        Members::of(&class.1, context).closure_accessor(name, make, keep);
    }
    class
}

/// `targets` take the bytes of a `read`.
pub(super) fn to_value(
    outcome: Outcome,
    targets: &[ByteView],
    context: &mut Context,
) -> JsResult<JsValue> {
    let spell_path = |path: &Path, spelling, context: &mut Context| {
        spell(path.as_os_str().as_encoded_bytes(), spelling, context)
    };
    match outcome {
        Outcome::Nothing => Ok(JsValue::undefined()),
        Outcome::Answer(answer) => Ok(answer.into()),
        Outcome::Number(number) => Ok(number.into()),
        Outcome::Data(bytes, spelling) => spell(&bytes, spelling, context),
        Outcome::Read(bytes) => {
            let write =
                |done: usize, target: &ByteView| Ok(done + target.write(&bytes[done..], context)?);
            targets.iter().try_fold(0, write).map(JsValue::from)
        }
        Outcome::Stat(stat, precision) => {
            Ok(Classes::of(context)?.stats(&stat, precision, context))
        }
        Outcome::Capacity(capacity, precision) => {
            Ok(Classes::of(context)?.capacity(capacity, precision, context))
        }
        Outcome::Names(entries, spelling) => {
            let names = entries.iter().map(|entry| spell_path(&entry.path, spelling, context));
            Ok(bind::array(names.collect::<JsResult<Vec<_>>>()?, context))
        }
        Outcome::Entries(root, entries, spelling) => {
            let classes = Classes::of(context)?;
            let dirent = |Entry { path, kind }: &Entry| {
                let name =
                    spell_path(path.file_name().unwrap_or_default().as_ref(), spelling, context)?;
                let inner = path.parent().filter(|parent| *parent != "");
                let parent = inner.map_or_else(|| root.clone(), |inner| joined(&root, inner));
                let parent = spell_path(&parent, Spelling::UTF8, context)?;
                let number =
                    KINDS.iter().position(|(known, _)| known == kind).map_or(0, |index| index + 1);
                Ok(classes.dirent([name, number.into(), parent], context))
            };
            Ok(bind::array(entries.iter().map(dirent).collect::<JsResult<Vec<_>>>()?, context))
        }
    }
}

fn spell(bytes: &[u8], spelling: Spelling, context: &mut Context) -> JsResult<JsValue> {
    match spelling {
        Spelling::Buffer => buffer::from_bytes(bytes, context),
        Spelling::Text(encoding) => buffer::decoded(encoding.decode(bytes), context),
    }
}
