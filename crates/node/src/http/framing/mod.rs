//! Cuts the bytes of a connection into HTTP/1 messages. It knows neither sockets nor JavaScript.
//!
//! However the bytes are split on their way in, the messages and the fault are the same, and the
//! work is linear. It keeps only an unfinished head or chunk line, and each of those has a limit.

mod fault;
mod head;

pub use fault::Fault;
pub use head::{Extent, Field, Head, METHODS, Start, is_field_value, is_token, lists};

/// The longest line that may announce a chunk.
const CHUNK_LINE_LIMIT: usize = 16 * 1024;
/// The bytes of a line that do not count towards the size of a head: a method and version or a
/// status, and a field's colon, space and ending.
const START_LINE_ALLOWANCE: usize = 15;
const FIELD_ALLOWANCE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Server,
    /// The method that it asked with decides whether a response has a body.
    Client {
        asked: &'static str,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub role: Role,
    pub max_head_size: usize,
    /// A server refuses more. A client frames the body by them all, and then drops the rest.
    pub max_fields: usize,
    /// Takes sloppy lines in a head, but still no ambiguous length.
    pub is_lenient: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Event<'a> {
    Head(Head),
    Body(&'a [u8]),
    /// The end of a message, with its trailers.
    End(Vec<Field>),
}

/// What comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Head,
    /// So many more bytes of a body.
    Counted(u64),
    ChunkLine,
    Chunk(u64),
    Trailers,
    /// A body that ends with the connection.
    Remainder,
    Nothing,
    Broken(Fault),
}

/// How far the search for the end of a head or line has come, from the first unread byte.
#[derive(Default)]
struct Scan {
    searched: usize,
    line_start: usize,
    lines: usize,
    size: usize,
}

pub struct Decoder {
    rules: Rules,
    stage: Stage,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts.
    read: usize,
    scan: Scan,
    persists: bool,
    is_input_over: bool,
}

impl Decoder {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            stage: Stage::Head,
            buffer: Vec::new(),
            read: 0,
            scan: Scan::default(),
            persists: true,
            is_input_over: false,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if !matches!(self.stage, Stage::Broken(_)) {
            self.buffer.drain(..std::mem::take(&mut self.read));
            self.buffer.extend_from_slice(bytes);
        }
    }

    /// Says that no more bytes will come.
    pub fn finish(&mut self) {
        self.is_input_over = true;
    }

    /// Takes the message whose head came last to have no body.
    pub fn skip_body(&mut self) {
        self.stage = Stage::Counted(0);
    }

    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.read..]
    }

    /// How many of the last bytes it has not looked at, which places a fault.
    pub fn unexamined(&self) -> usize {
        self.unread().len() - self.scan.searched
    }

    /// The next event, or none until there are more bytes. A fault is final.
    pub fn next_event(&mut self) -> Result<Option<Event<'_>>, Fault> {
        match self.advance() {
            Ok(Step::Head(head)) => Ok(Some(Event::Head(head))),
            Ok(Step::Body(len)) => Ok(Some(Event::Body(&self.buffer[self.read - len..self.read]))),
            Ok(Step::End(trailers)) => {
                self.stage = if self.persists { Stage::Head } else { Stage::Nothing };
                Ok(Some(Event::End(trailers)))
            }
            Ok(Step::Starved) => {
                // An idle connection holds no memory.
                if self.unread().is_empty() {
                    (self.buffer, self.read) = (Vec::new(), 0);
                }
                let is_between = matches!(self.stage, Stage::Head | Stage::Nothing);
                match self.is_input_over && !(is_between && self.buffer.is_empty()) {
                    true => Err(Fault::CutShort),
                    false => Ok(None),
                }
            }
            Err(fault) => {
                self.stage = Stage::Broken(fault);
                Err(fault)
            }
        }
    }

    fn advance(&mut self) -> Result<Step, Fault> {
        loop {
            match self.stage {
                Stage::Head => return self.head(),
                Stage::Counted(0) => return Ok(Step::End(Vec::new())),
                Stage::Counted(left) => return Ok(self.body(left, Stage::Counted)),
                Stage::ChunkLine => match self.chunk_size()? {
                    None => return Ok(Step::Starved),
                    Some(0) => self.stage = Stage::Trailers,
                    Some(size) => self.stage = Stage::Chunk(size),
                },
                Stage::Chunk(0) => match self.unread() {
                    [] | [b'\r'] => return Ok(Step::Starved),
                    [b'\r', b'\n', ..] => {
                        (self.read, self.stage) = (self.read + 2, Stage::ChunkLine)
                    }
                    _ => return Err(Fault::ChunkOverrun),
                },
                Stage::Chunk(left) => return Ok(self.body(left, Stage::Chunk)),
                Stage::Trailers => return self.trailers(),
                Stage::Remainder if self.is_input_over && self.unread().is_empty() => {
                    return Ok(Step::End(Vec::new()));
                }
                Stage::Remainder => return Ok(self.body(u64::MAX, |_| Stage::Remainder)),
                Stage::Nothing => {
                    self.skip_blank_lines();
                    return self
                        .unread()
                        .is_empty()
                        .then_some(Step::Starved)
                        .ok_or(Fault::AfterClose);
                }
                Stage::Broken(fault) => return Err(fault),
            }
        }
    }

    fn skip_blank_lines(&mut self) {
        self.read += self.unread().iter().take_while(|byte| b"\r\n".contains(byte)).count();
    }

    fn head(&mut self) -> Result<Step, Fault> {
        self.skip_blank_lines();
        if let Some((at, fault)) = head::false_start(self.unread(), self.rules.role) {
            self.scan.searched = at;
            return Err(fault);
        }
        if self.unread().is_empty() || !self.find_blank_line()? {
            return Ok(Step::Starved);
        }
        let mut head = Head::parse(self.scanned(), self.scan.lines, &self.rules)?;
        head.fields.truncate(self.rules.max_fields);
        self.consume_scanned();
        self.persists = head.persists;
        self.stage = match head.extent {
            Extent::Length(length) => Stage::Counted(length),
            Extent::Chunked => Stage::ChunkLine,
            Extent::Unknown if self.rules.role == Role::Server => Stage::Broken(Fault::BadCoding),
            Extent::Unknown => Stage::Remainder,
        };
        Ok(Step::Head(head))
    }

    fn trailers(&mut self) -> Result<Step, Fault> {
        if !self.find_blank_line()? {
            return Ok(Step::Starved);
        }
        let fields = head::parse_fields(self.scanned(), self.scan.lines, self.rules.is_lenient)?;
        self.consume_scanned();
        match head::declared_extent(&fields, self.rules.role)? {
            None => Ok(Step::End(fields)),
            Some(Extent::Length(_)) => Err(Fault::LengthAfterCoding),
            Some(_) => Err(Fault::BadCoding),
        }
    }

    fn body(&mut self, left: u64, stage: fn(u64) -> Stage) -> Step {
        let len = self.unread().len().min(left.try_into().unwrap_or(usize::MAX));
        self.read += len;
        self.stage = stage(left - len as u64);
        if len == 0 { Step::Starved } else { Step::Body(len) }
    }

    /// Stricter than `httparse::parse_chunk_size`, which takes a line with no size, spaces after
    /// the size, and a line feed in an extension.
    fn chunk_size(&mut self) -> Result<Option<u64>, Fault> {
        if self.unread().first().is_some_and(|byte| !byte.is_ascii_hexdigit()) {
            return Err(Fault::ChunkSize);
        }
        let (is_whole, len) = self.find_line_end();
        if len > CHUNK_LINE_LIMIT {
            return Err(Fault::ChunkExtensionTooLarge);
        } else if !is_whole {
            return Ok(None);
        }
        let line = self.scanned().strip_suffix(b"\r\n").ok_or(Fault::BareLineFeed)?;
        let (digits, extension) = line.split_at(memchr::memchr(b';', line).unwrap_or(line.len()));
        let size = head::number(digits, 16).ok_or(Fault::ChunkSize)?;
        if extension == b";" || !is_field_value(extension) {
            return Err(Fault::ChunkExtension);
        }
        self.consume_scanned();
        Ok(Some(size))
    }

    /// Scans on through a head or trailers, and says whether all of it is there.
    fn find_blank_line(&mut self) -> Result<bool, Fault> {
        let start_lines = usize::from(self.stage == Stage::Head);
        loop {
            let (is_whole, len) = self.find_line_end();
            let is_start = self.scan.lines < start_lines;
            let allowance = if is_start { START_LINE_ALLOWANCE } else { FIELD_ALLOWANCE };
            let size = self.scan.size + len.saturating_sub(allowance).max(1);
            let fields = self.scan.lines.saturating_sub(start_lines);
            let has_too_many = self.rules.role == Role::Server && fields > self.rules.max_fields;
            if size > self.rules.max_head_size || has_too_many {
                return Err(Fault::HeadTooLarge);
            } else if !is_whole {
                return Ok(false);
            }
            match &self.scanned()[self.scan.line_start..] {
                line if !line.ends_with(b"\r\n") && !self.rules.is_lenient => {
                    return Err(Fault::BareLineFeed);
                }
                b"\r\n" | b"\n" => return Ok(true),
                _ => {}
            }
            let Scan { searched, lines, .. } = self.scan;
            self.scan = Scan { searched, line_start: searched, lines: lines + 1, size };
        }
    }

    /// Whether the current line is whole, and the least length that it can have.
    fn find_line_end(&mut self) -> (bool, usize) {
        let rest = &self.unread()[self.scan.searched..];
        let found = memchr::memchr(b'\n', rest);
        self.scan.searched += found.map_or(rest.len(), |at| at + 1);
        (found.is_some(), self.scan.searched - self.scan.line_start + usize::from(found.is_none()))
    }

    fn scanned(&self) -> &[u8] {
        &self.unread()[..self.scan.searched]
    }

    fn consume_scanned(&mut self) {
        self.read += std::mem::take(&mut self.scan).searched;
    }
}

/// An [`Event`] that borrows nothing, or the lack of one.
enum Step {
    Head(Head),
    /// The bytes just read.
    Body(usize),
    End(Vec<Field>),
    Starved,
}
