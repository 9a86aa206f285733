//! Looks a name up in the `exports` or `imports` of a package. It touches no file.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

/// Why a map gives nothing.
pub(super) enum Refusal {
    /// No entry applies, so a list of conditions may go on.
    Unlisted,
    /// The entry is null.
    Hidden,
    BadTarget {
        key: String,
        target: String,
    },
    /// What stands for the `*` of this key would leave the package.
    BadMatch {
        key: String,
    },
    BadMap(&'static str),
}

/// The target for `name`, which is `.`, `./subpath` or `#import`, under `conditions` and Node's own.
pub(super) fn look_up(map: &Value, name: &str, conditions: &[&str]) -> Result<String, Refusal> {
    let is_import = name.starts_with('#');
    let by_name = match map.as_object() {
        Some(entries) if is_import || entries.keys().all(|key| key.starts_with('.')) => entries,
        Some(entries) if entries.keys().any(|key| key.starts_with('.')) => {
            return Err(Refusal::BadMap(
                "cannot contain some keys starting with '.' and some not. The exports object must \
                 either be an object of package subpath keys or an object of main entry condition \
                 name keys only.",
            ));
        }
        _ if name == "." => return Entry { key: name, star: None, conditions }.choose(map),
        _ => return Err(Refusal::Unlisted),
    };
    let (key, star) = best_key(by_name, name).ok_or(Refusal::Unlisted)?;
    Entry { key, star, conditions }.choose(&by_name[key])
}

/// The key that fits `name` most closely, and what its `*` stands for.
fn best_key<'a>(map: &'a Map<String, Value>, name: &'a str) -> Option<(&'a str, Option<&'a str>)> {
    if map.contains_key(name) && !name.contains('*') && !name.ends_with('/') {
        return Some((name, None));
    }
    let fits = map.keys().filter_map(|key| {
        let (before, after) = key.split_once('*').filter(|(_, after)| !after.contains('*'))?;
        let star = name.strip_prefix(before)?.strip_suffix(after)?;
        (!star.is_empty()).then_some((before.len(), after.len(), key.as_str(), star))
    });
    fits.max().map(|(.., key, star)| (key, Some(star)))
}

struct Entry<'a> {
    key: &'a str,
    star: Option<&'a str>,
    conditions: &'a [&'a str],
}

impl Entry<'_> {
    fn choose(&self, target: &Value) -> Result<String, Refusal> {
        match target {
            Value::String(target) => self.fill(target),
            Value::Null => Err(Refusal::Hidden),
            Value::Array(fallbacks) => {
                let mut last =
                    if fallbacks.is_empty() { Refusal::Hidden } else { Refusal::Unlisted };
                for fallback in fallbacks {
                    match self.choose(fallback) {
                        Err(Refusal::Unlisted) => {}
                        Err(refusal @ (Refusal::Hidden | Refusal::BadTarget { .. })) => {
                            last = refusal
                        }
                        settled => return settled,
                    }
                }
                Err(last)
            }
            Value::Object(branches) if branches.keys().any(|key| key.parse::<u32>().is_ok()) => {
                Err(Refusal::BadMap("cannot contain numeric property keys."))
            }
            Value::Object(branches) => {
                let held = [&["node", "module-sync", "default"], self.conditions].concat();
                let open = branches.iter().filter(|(key, _)| held.contains(&key.as_str()));
                open.map(|(_, branch)| self.choose(branch))
                    .find(|found| !matches!(found, Err(Refusal::Unlisted)))
                    .unwrap_or(Err(Refusal::Unlisted))
            }
            other => Err(Refusal::BadTarget { key: self.key.into(), target: other.to_string() }),
        }
    }

    fn fill(&self, target: &str) -> Result<String, Refusal> {
        let inner = target.strip_prefix("./");
        let names_package = self.key.starts_with('#')
            && !target.starts_with("../")
            && !target.starts_with('/')
            && url::Url::parse(target).is_err();
        match (inner.map_or(names_package, stays_inside), self.star) {
            (false, _) => Err(Refusal::BadTarget { key: self.key.into(), target: target.into() }),
            (true, Some(star)) if inner.is_some() && !stays_inside(star) => {
                Err(Refusal::BadMatch { key: self.key.into() })
            }
            (true, star) => Ok(target.replace('*', star.unwrap_or("*"))),
        }
    }
}

fn stays_inside(path: &str) -> bool {
    path.split(['/', '\\']).all(|step| {
        let step = percent_decode_str(step).decode_utf8_lossy().to_ascii_lowercase();
        !matches!(&*step, "." | ".." | "node_modules")
    })
}
