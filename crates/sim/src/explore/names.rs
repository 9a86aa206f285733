//! What reasons call the segments of a run, so that a user can tell which one is meant.

use rustc_hash::FxHashMap;

use crate::network::{Cargo, Trip};

/// So many bytes of a segment's first line name it.
const EXCERPT: usize = 40;

#[derive(Default)]
pub(super) struct Names {
    /// How many segments have had each name.
    counts: FxHashMap<String, usize>,
    /// For each connection, how its client last began to speak, and whether it has had an answer.
    questions: FxHashMap<u64, (String, bool)>,
}

impl Names {
    /// Such as `the 2nd "GET / HTTP/1.1" to example.com:80`.
    pub fn give(&mut self, Trip { cargo, connection, server, is_to_server }: Trip<'_>) -> String {
        let (article, noun) = match cargo {
            Cargo::Call => ("the ", "connection".into()),
            Cargo::Bytes(bytes) => excerpt(bytes),
            Cargo::End => ("the ", "end of the stream".into()),
            Cargo::Reset => ("the ", "reset".into()),
        };
        let mut route = format!("{} {server}", if is_to_server { "to" } else { "from" });
        if let (Cargo::Bytes(_), false) = (cargo, is_to_server)
            && let Some((question, is_answered)) = self.questions.get_mut(&connection)
        {
            route += &format!(" (answering {question})");
            *is_answered = true;
        }
        let count = self.counts.entry(format!("{noun} {route}")).or_default();
        *count += 1;
        let name = match *count {
            1 => format!("{article}{noun}"),
            count => format!("the {} {noun}", ordinal(count)),
        };
        let may_ask = self.questions.get(&connection).is_none_or(|&(_, is_answered)| is_answered);
        if matches!(cargo, Cargo::Bytes(_)) && is_to_server && may_ask {
            self.questions.insert(connection, (name.clone(), false));
        }
        format!("{name} {route}")
    }
}

/// The first line of text, which is past the size that HTTP puts before a chunk. With its article.
fn excerpt(bytes: &[u8]) -> (&'static str, String) {
    let digits = bytes.iter().take_while(|it| it.is_ascii_hexdigit()).count();
    let chunk = bytes[digits..].strip_prefix(b"\r\n").filter(|it| digits > 0 && it.len() > 2);
    let text = chunk.unwrap_or(bytes);
    let start = text.iter().take(EXCERPT).take_while(|it| (b' '..=b'~').contains(it));
    let start: String = start.copied().map(char::from).collect();
    match text.get(start.len()) {
        _ if start.is_empty() => ("a ", format!("{}-byte write", bytes.len())),
        None | Some(b'\r' | b'\n') => ("", format!("\"{start}\"")),
        Some(_) => ("", format!("\"{start}…\"")),
    }
}

/// `1st`, `2nd` and so on.
pub fn ordinal(number: usize) -> String {
    let ending = match (number / 10 % 10, number % 10) {
        (1, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
    };
    format!("{number}{ending}")
}
