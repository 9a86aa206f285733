//! Reads a module's file as text.

use std::io::{self, Read};
use std::path::Path;

use jsrun_world::files::FileSystem;

/// The largest source file, in MiB. Parsing takes many times a source's size in memory.
const MAX_SOURCE_MIB: u64 = 64;

/// Why a file cannot serve as source text.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is larger than the limit of {MAX_SOURCE_MIB} MiB")]
    TooLarge,
    #[error("it is saved as UTF-16; save it as UTF-8")]
    Utf16,
    #[error("it is a binary file, not text")]
    Binary,
    #[error(transparent)]
    Io(io::Error),
}

pub fn read(files: &dyn FileSystem, path: &Path) -> Result<String, Unreadable> {
    let file = files.open(path, jsrun_world::posix::O_RDONLY, 0).map_err(Unreadable::Io)?;
    match file.read_to_end(MAX_SOURCE_MIB << 20) {
        Ok(bytes) => text(bytes),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(Unreadable::TooLarge),
        Err(error) => Err(Unreadable::Io(error)),
    }
}

pub fn read_stream(stream: impl Read) -> Result<String, Unreadable> {
    let (mut bytes, limit) = (Vec::new(), MAX_SOURCE_MIB << 20);
    let count = stream.take(limit + 1).read_to_end(&mut bytes).map_err(Unreadable::Io)?;
    if count as u64 > limit { Err(Unreadable::TooLarge) } else { text(bytes) }
}

fn text(mut bytes: Vec<u8>) -> Result<String, Unreadable> {
    match bytes[..] {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => return Err(Unreadable::Utf16),
        [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..] => {
            return Err(Unreadable::Utf16);
        }
        [0, ..] => return Err(Unreadable::Binary),
        [0xEF, 0xBB, 0xBF, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes).or_else(|error| match error.as_bytes() {
        bytes if bytes.contains(&0) => Err(Unreadable::Binary),
        bytes => Ok(String::from_utf8_lossy(bytes).into_owned()),
    })
}
