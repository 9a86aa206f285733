//! Runs regular expressions in time that does not depend on text they never look at.

pub(crate) mod bulk;
pub(crate) mod exec;
pub(crate) mod legacy;
mod pattern;

use std::rc::Rc;

use jsrun_regress::Match;
use rustc_hash::FxHashMap;

pub(crate) use self::pattern::Pattern;
use crate::{JsResult, JsString};

/// What a context remembers about regular expressions.
#[derive(Default)]
pub(crate) struct State {
    /// By source and flags. A literal makes a new object each time it is evaluated.
    compiled: FxHashMap<(JsString, JsString), Rc<Pattern>>,
    /// The last match and its subject, for `RegExp.$1` and its kin.
    last: Option<(JsString, Match)>,
}

impl State {
    const MOST_COMPILED: usize = 512;

    pub(crate) fn compile(&mut self, source: &JsString, flags: &JsString) -> JsResult<Rc<Pattern>> {
        let key = (source.clone(), flags.clone());
        if let Some(pattern) = self.compiled.get(&key) {
            return Ok(pattern.clone());
        }
        let pattern = Rc::new(Pattern::new(source, flags)?);
        if self.compiled.len() == Self::MOST_COMPILED {
            self.compiled.clear();
        }
        self.compiled.insert(key, pattern.clone());
        Ok(pattern)
    }
}
