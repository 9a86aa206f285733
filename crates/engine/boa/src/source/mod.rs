//! From source text to syntax trees.

pub(crate) mod blueprint;
pub(crate) mod depth;
pub(crate) mod function;
mod origins;
pub(crate) mod parse;
pub(crate) mod positions;
mod syntax_error;
mod text;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

pub use origins::{Origin, Origins};
pub(crate) use text::Text;

use crate::{JsError, JsResult};

/// JavaScript source, and the path that stack traces give for it.
///
/// It stands in for the parser's type of this name, which lets nobody else read the text.
#[derive(Debug)]
pub struct Source<'path> {
    units: io::Result<Vec<u16>>,
    path: Option<&'path Path>,
    origins: Option<Rc<dyn Origins>>,
}

impl Source<'static> {
    /// From UTF-8.
    pub fn from_bytes<T: AsRef<[u8]> + ?Sized>(source: &T) -> Self {
        Self { units: Ok(decode(source.as_ref())), path: None, origins: None }
    }

    /// From UTF-16, in which lone surrogates are kept.
    #[must_use]
    pub fn from_utf16(source: &[u16]) -> Self {
        Self { units: Ok(source.to_vec()), path: None, origins: None }
    }
}

impl<'path> Source<'path> {
    /// From a file of UTF-8.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened.
    pub fn from_filepath(path: &'path Path) -> io::Result<Self> {
        Ok(Self::from_reader(File::open(path)?, Some(path)))
    }

    /// From a stream of UTF-8. An error in reading it is reported when the source is parsed.
    pub fn from_reader(mut reader: impl Read, path: Option<&'path Path>) -> Self {
        let mut bytes = Vec::new();
        Self { units: reader.read_to_end(&mut bytes).map(|_| decode(&bytes)), path, origins: None }
    }

    /// Gives the source a path.
    #[must_use]
    pub fn with_path(self, path: &Path) -> Source<'_> {
        Source { units: self.units, path: Some(path), origins: self.origins }
    }

    /// Says where the source's parts came from, if it was generated.
    #[must_use]
    pub fn with_origins(self, origins: Option<Rc<dyn Origins>>) -> Self {
        Self { origins, ..self }
    }

    /// The path, if there is one.
    #[must_use]
    pub fn path(&self) -> Option<&'path Path> {
        self.path
    }

    fn into_units(self) -> JsResult<Vec<u16>> {
        self.units.map_err(JsError::from_rust)
    }

    pub(crate) fn into_text(self) -> JsResult<Text> {
        let (path, origins) = (self.path.map(Path::to_path_buf).into(), self.origins.clone());
        Ok(Text::new(self.into_units()?, path).with_origins(origins))
    }
}

fn decode(bytes: &[u8]) -> Vec<u16> {
    String::from_utf8_lossy(bytes).encode_utf16().collect()
}
