//! From TypeScript to JavaScript, through oxc. It checks no types, and reads no file.

mod decorators;
mod lower;
mod runners;
mod surface;
mod transform;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread;

use oxc_sourcemap::Token;
use rustc_hash::FxHashMap;

pub(crate) use surface::{Link, Surface};

/// The stack that oxc may take for each level of nesting, even when it is not optimised.
const BYTES_PER_LEVEL: usize = 8 << 10;
const BASE_BYTES: usize = 1 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Options {
    pub declarations: Declarations,
    /// Whether an import that gives only types is left out whole, so that its module does not run.
    pub drops_unused_imports: bool,
    /// Whether class fields are assigned in the constructor, as before ES2022.
    pub assigns_fields: bool,
    pub decorators: Decorators,
    pub jsx: Jsx,
    /// The exports that are types of other modules, in order.
    pub passed_types: Vec<String>,
    pub runner: Option<Runner>,
}

/// A test runner that would translate the file itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Runner {
    Jest,
    Vitest,
}

/// Whose rules decorators follow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Decorators {
    Standard,
    Experimental,
    /// The same, and what is decorated also gets its types as metadata.
    WithMetadata {
        has_strict_nulls: bool,
    },
}

/// What makes the elements of a `.tsx` file. Where a name is absent, it is React's.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Jsx {
    /// Functions that are imported unasked from a package.
    Automatic { package: Option<String> },
    /// Names that the file has.
    Classic { factory: Option<String>, fragment: Option<String> },
}

/// What becomes of `import` and `export`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Declarations {
    Kept,
    /// They turn into `require` and `exports`.
    Lowered,
    /// They do so only beside `import x = require()` or `export =`.
    LoweredIfMixed,
}

#[derive(Debug)]
pub(crate) struct Translation {
    pub code: String,
    /// Where its parts are in the text.
    pub map: Vec<Token>,
    /// Absent unless it exports by `export` alone.
    pub surface: Option<Surface>,
}

pub(crate) enum Fault {
    /// At this byte of the text.
    Syntax {
        message: String,
        offset: usize,
    },
    TooDeep,
}

/// The latest text of each file, and what became of it. A search loads each file thousands of times.
type Memory = FxHashMap<(PathBuf, Options), (String, Arc<Translation>)>;
static MEMORY: LazyLock<Mutex<Memory>> = LazyLock::new(Mutex::default);

pub(crate) fn is_typescript(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "ts" || it == "mts" || it == "cts" || it == "tsx")
}

pub(crate) fn is_javascript(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "js" || it == "mjs")
}

/// The result depends on nothing but the arguments.
pub(crate) fn translate(
    path: &Path,
    text: &str,
    options: &Options,
) -> Result<Arc<Translation>, Fault> {
    let memory = || MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (path.to_owned(), options.clone());
    if let Some((_, known)) = memory().get(&key).filter(|(known, _)| known == text) {
        return Ok(Arc::clone(known));
    }
    // oxc recurses without looking at the stack, so it gets one that the text cannot exhaust. That
    // is only address space until it is used.
    let room = thread::Builder::new().stack_size(BASE_BYTES + most_levels(text) * BYTES_PER_LEVEL);
    let translation = thread::scope(|scope| {
        let work = room.spawn_scoped(scope, || transform::transform(path, text, options));
        let outcome = work.map_err(|_| Fault::TooDeep)?.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(Arc::new)
    })?;
    memory().insert(key, (text.to_owned(), Arc::clone(&translation)));
    Ok(translation)
}

/// A bound on how deep the text nests. Each level takes a bracket, an operator or a keyword, and a
/// keyword that has neither after it has a space.
fn most_levels(text: &str) -> usize {
    let may_nest = |pair: &&[u8]| match pair[1] {
        b',' | b';' | b')' | b']' | b'}' | b'_' | b'$' => false,
        mark if mark.is_ascii_punctuation() => true,
        other => !other.is_ascii_alphanumeric() && pair[0].is_ascii_lowercase(),
    };
    text.as_bytes().windows(2).filter(may_nest).count()
}
