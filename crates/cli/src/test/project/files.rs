//! Reads a file of configuration. One that is code runs in a runtime of its own, and writes nothing.

use std::fs;
use std::path::Path;
use std::time::Duration;

use jsrun::{CapturedOutput, Entry, Runtime, Schedule, Stream, TestSettings};
use serde_json::Value;

/// Prints the configuration in the file `process.argv[1]`. Mocha's own packages parse its formats.
const READER: &str = r"
    const path = process.argv[1];
    const text = () => require('fs').readFileSync(path, 'utf8');
    const { createRequire } = require('module');
    const yaml = () => createRequire(createRequire(path).resolve('mocha/package.json'))('js-yaml');
    const read = async () => {
      if (/\.ya?ml$/.test(path)) return yaml().load(text());
      if (/\.jsonc?$/.test(path)) return (0, eval)(`(${text()}\n)`);
      const { default: config } = await import(require('url').pathToFileURL(path));
      return typeof config === 'function' ? config({}) : config;
    };
    read().then((config) => {
      const plain = (key, it) => (key === 'plugins' ? undefined : it instanceof RegExp ? { source: it.source } : it);
      console.log(`\n${JSON.stringify(config, plain)}`);
      process.exit();
    });";

/// The data in a file, or why there is none.
pub(super) fn read(path: &Path) -> Result<Value, String> {
    let text = fs::read(path).map_err(|error| error.to_string())?;
    serde_json::from_slice(&text).or_else(|_| evaluate(path))
}

fn evaluate(path: &Path) -> Result<Value, String> {
    let output = CapturedOutput::default();
    let builder = Runtime::builder().allow_files().allow_environment().replay(Schedule::prompt(0));
    let builder = builder.tests(TestSettings::default()).output(output.clone());
    let runtime = builder.argv(["jsrun", &path.to_string_lossy()]).build();
    let until = Some(Duration::from_secs(60));
    runtime.and_then(|mut it| it.run_main(&Entry::Eval(READER.into()), until)).map_err(
        |error| error.exception().map_or(error.to_string(), |thrown| thrown.message.clone()),
    )?;
    let printed = output.take(Stream::Out);
    serde_json::from_str(printed.lines().last().unwrap_or_default())
        .map_err(|_| "it exports no configuration".into())
}
