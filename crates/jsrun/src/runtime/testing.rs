//! Running the entry script as a test file.

use std::path::PathBuf;

use boa_engine::{Context, JsError, JsResult};
use jsrun_host::modules::{Translators, preload};
use serde::{Deserialize, Serialize};

use super::{Entry, Error};

/// How to run a test file, for [`Builder::tests`](crate::Builder::tests).
///
/// `mocha`, `@jest/globals`, `vitest` and `ava` are then faces of jsrun's own runner. The program
/// ends once its tests have, with exit code 1 if any failed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestSettings {
    /// Whose `describe`, `it` and the rest the file finds as globals.
    pub globals: Option<TestGlobals>,
    /// Modules to load first, named as the file would name them.
    pub setup: Vec<String>,
    /// Files to load as Mocha does, in place of the entry, each with whether its tests run.
    pub files: Vec<(PathBuf, bool)>,
    /// Specifiers to rewrite: a regular expression, and its replacement as `String.replace` takes it.
    pub aliases: Vec<(String, String)>,
    /// Whether the project's `.js` files run as Babel leaves them: strict, and as CommonJS.
    pub babel: bool,
    /// Whether the project's `.js` and `.ts` files run as Jest has them: as CommonJS, with mocks first.
    pub jest_modules: bool,
    /// The milliseconds that a test may take, if not the default of its face.
    pub timeout: Option<f64>,
    /// How many more times a test that fails is tried.
    pub retries: u32,
    /// Functions of `jest` or `vi` to call before each test, such as `clearAllMocks`.
    pub before_each: Vec<String>,
    /// The options of `pretty-format` for snapshots, as JSON.
    pub snapshot_format: Option<String>,
    /// The project's folder, whose `__mocks__` stand in for packages.
    pub root: Option<PathBuf>,
    /// Whether a test of ava's fails if it asserts nothing.
    pub requires_assertions: bool,
    /// Whether ava's tests run one at a time.
    pub serial: bool,
    /// Runs only the tests whose name matches this regular expression.
    pub pattern: Option<String>,
    /// Runs only the test of this full name, with its hooks.
    pub only: Option<String>,
    /// Reports the tests and runs none.
    pub lists: bool,
}

/// A test runner that has globals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is its name")]
pub enum TestGlobals {
    Mocha,
    Jest,
    Vitest,
}

impl TestSettings {
    /// Starts each record of the report in standard output. A line of JSON follows, whose form only
    /// the `jsrun` command of the same version can rely on.
    pub const RECORD_MARK: &str = jsrun_node::RECORD_MARK;

    /// Takes the place of [`Entry::run`].
    pub(super) fn run(&self, entry: &Entry, context: &mut Context) -> Result<JsResult<()>, Error> {
        match (self.apply(context), entry) {
            (Ok(()), Entry::File(path)) if self.globals == Some(TestGlobals::Vitest) => {
                let path = path.clone();
                Ok(preload::then(
                    move |context| jsrun_node::load_as_vitest(&path, context),
                    context,
                ))
            }
            (Ok(()), _) if self.files.is_empty() => entry.run(context),
            (Ok(()), _) => Ok(preload::then(jsrun_node::load_test_files, context)),
            (thrown, _) => Ok(thrown),
        }
    }

    fn apply(&self, context: &mut Context) -> JsResult<()> {
        context.insert_data(Translators { babel: self.babel, jest: self.jest_modules });
        jsrun_node::prepare_tests(serde_json::to_string(self).map_err(JsError::from_rust)?, context)
    }
}
