//! The way back from generated code to what was written: from a translation of TypeScript, and through a
//! source map. The engine asks when it shows a place, so stacks, traces and reasons all agree.

use std::cell::OnceCell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::{Context, Origin, Origins, Source};
use jsrun_world::files::{FileSystem, Kind, Links};
use oxc_sourcemap::{SourceMap, Token};
use url::Url;

use super::source;
use crate::bind::base64;
use crate::state::State;
use crate::typescript::Translation;

/// Code to compile, with the origins that were last noted for its path.
pub(super) fn source<'a>(path: &'a Path, code: &str, context: &Context) -> Source<'a> {
    let origins = State::of(context).origins.borrow().get(path).cloned();
    Source::from_bytes(code).with_path(path).with_origins(origins)
}

/// Notes the source map that `code` names, if any. Nothing is read until a place is asked for.
pub(super) fn note_map(path: &Path, code: &str, context: &Context) {
    let state = State::of(context);
    let mut origins = state.origins.borrow_mut();
    match map_url(code).filter(|_| !state.ignores_source_maps.get()) {
        Some(url) => {
            let files = state.world.files.clone().ok();
            let linked = Linked { path: path.into(), url: url.into(), files, map: OnceCell::new() };
            origins.insert(path.into(), Rc::new(linked))
        }
        None => origins.remove(path),
    };
}

pub(super) fn note_translation(
    path: &Path,
    text: &str,
    translation: &Arc<Translation>,
    context: &Context,
) {
    let translated = Translated {
        path: path.into(),
        text: text.into(),
        translation: Arc::clone(translation),
        lines: OnceCell::new(),
    };
    State::of(context).origins.borrow_mut().insert(path.into(), Rc::new(translated));
}

/// What `//# sourceMappingURL=` says, among the comments that end the code.
pub fn map_url(code: &str) -> Option<&str> {
    let comments =
        code.trim_end().lines().rev().map_while(|line| Some(line.rsplit_once("//# ")?.1));
    let mut urls = comments.filter_map(|comment| comment.strip_prefix("sourceMappingURL="));
    urls.next().map(str::trim).filter(|url| !url.contains(['"', '\'', '`', ' ']))
}

/// The last token on a line at or before a column, which count from 1.
fn token_at(tokens: &[Token], line: u32, column: u32) -> Option<&Token> {
    let count =
        tokens.partition_point(|it| (it.get_dst_line(), it.get_dst_col()) < (line - 1, column));
    tokens[..count].last().filter(|it| it.get_dst_line() == line - 1)
}

fn origin<'a>(path: &'a Path, token: &Token, shift: u32) -> Origin<'a> {
    Origin {
        path,
        line: token.get_src_line().saturating_add(1),
        column: token.get_src_col().saturating_add(1 + shift),
    }
}

#[derive(Debug)]
struct Translated {
    path: PathBuf,
    text: String,
    translation: Arc<Translation>,
    /// Where each line starts, in the code and in the text.
    lines: OnceCell<[Vec<usize>; 2]>,
}

impl Translated {
    /// Brackets and operators have no tokens. The one at `column` is as many of its kind after `token`
    /// in the text as in the code.
    fn distance(&self, token: &Token, column: u32) -> Option<u32> {
        let sources = [&self.translation.code, &self.text];
        let starts = |text: &String| {
            [0].into_iter().chain(text.match_indices('\n').map(|it| it.0 + 1)).collect()
        };
        let lines = self.lines.get_or_init(|| sources.map(starts));
        let rest = |side: usize, line: u32, column: u32| {
            let line = sources[side][*lines[side].get(line as usize)?..].lines().next()?;
            Some(line.encode_utf16().skip(column as usize))
        };
        let code = rest(0, token.get_dst_line(), token.get_dst_col())?;
        let passed: Vec<_> = code.take((column - token.get_dst_col()) as usize).collect();
        let text = rest(1, token.get_src_line(), token.get_src_col())?;
        // A token may also stand just before types that were dropped, as in `list[0]!<T>()`.
        let is_on_types = matches!(text.clone().next().map(u8::try_from), Some(Ok(b'!' | b'<')));
        let (wanted, before) = passed.split_last().filter(|_| passed.len() > 1 || is_on_types)?;
        let mut alike = text.zip(0..).filter(|(unit, _)| unit == wanted);
        Some(alike.nth(before.iter().filter(|unit| *unit == wanted).count())?.1)
    }
}

impl Origins for Translated {
    fn find(&self, line: u32, column: u32) -> Option<Origin<'_>> {
        Some(match token_at(&self.translation.map, line, column) {
            Some(token) => origin(&self.path, token, self.distance(token, column).unwrap_or(0)),
            // Code that oxc made up, such as an enum's, is shown where the last written code was.
            None => {
                let before = self.translation.map.iter().take_while(|it| it.get_dst_line() < line);
                origin(&self.path, before.last().or(self.translation.map.first())?, 0)
            }
        })
    }

    fn text(&self, path: &Path) -> Option<&str> {
        (path == self.path).then_some(&self.text)
    }
}

/// A source map that a file names. As in Node, one that cannot be read is passed over.
struct Linked {
    path: PathBuf,
    url: String,
    files: Option<Arc<dyn FileSystem>>,
    map: OnceCell<Option<Map>>,
}

struct Map {
    tokens: Vec<Token>,
    /// Each file's path, and its text once that is known.
    sources: Vec<(PathBuf, OnceCell<Option<String>>)>,
}

impl Linked {
    fn load(&self) -> Option<Map> {
        let own = Url::from_file_path(Path::new("/").join(&self.path)).ok()?;
        let (json, base) = match self.url.strip_prefix("data:").and_then(|it| it.split_once(',')) {
            Some((kind, data)) if kind.ends_with(";base64") => {
                (String::from_utf8(base64::decode(data.into())).ok()?, own)
            }
            Some((_, data)) => {
                (percent_encoding::percent_decode_str(data).decode_utf8().ok()?.into(), own)
            }
            None => {
                let url = own.join(&self.url).ok()?;
                (self.read(&url.to_file_path().ok()?)?, url)
            }
        };
        let map = SourceMap::from_json_string(&json).ok()?;
        let root = map.get_source_root().filter(|root| !root.is_empty());
        let root = root.map_or(String::new(), |root| format!("{}/", root.trim_end_matches('/')));
        let source = |(name, id): (&str, u32)| {
            let url = base.join(&format!("{root}{name}")).ok().filter(|url| url.scheme() == "file");
            let path = url.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| name.into());
            (
                path,
                map.get_source_content(id)
                    .map_or_else(OnceCell::new, |text| Some(text.into()).into()),
            )
        };
        let mut tokens: Vec<_> = map.get_tokens().collect();
        tokens.sort_by_key(|it| (it.get_dst_line(), it.get_dst_col()));
        Some(Map { tokens, sources: map.get_sources().zip(0..).map(source).collect() })
    }

    /// Only a plain file, since reading a pipe or a device might never end.
    fn read(&self, path: &Path) -> Option<String> {
        let files = self.files.as_deref()?;
        files.stat(path, Links::Follow).ok().filter(|stat| stat.kind() == Kind::File)?;
        source::read(files, path).ok()
    }
}

impl Origins for Linked {
    fn find(&self, line: u32, column: u32) -> Option<Origin<'_>> {
        let map = self.map.get_or_init(|| self.load()).as_ref()?;
        let token = token_at(&map.tokens, line, column)?;
        Some(origin(&map.sources.get(token.get_source_id()? as usize)?.0, token, 0))
    }

    fn text(&self, path: &Path) -> Option<&str> {
        let (_, text) = self.map.get()?.as_ref()?.sources.iter().find(|source| source.0 == path)?;
        text.get_or_init(|| self.read(path)).as_deref()
    }
}

impl fmt::Debug for Linked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Linked").field(&self.path).finish()
    }
}
