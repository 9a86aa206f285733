//! The start line and fields of a message, and what they say of its body and its connection.

use httparse::{EMPTY_HEADER, ParserConfig};

use super::{Fault, Role, Rules};

#[rustfmt::skip]
pub const METHODS: [&str; 35] = [
    "ACL", "BIND", "CHECKOUT", "CONNECT", "COPY", "DELETE", "GET", "HEAD", "LINK", "LOCK",
    "M-SEARCH", "MERGE", "MKACTIVITY", "MKCALENDAR", "MKCOL", "MOVE", "NOTIFY", "OPTIONS", "PATCH",
    "POST", "PROPFIND", "PROPPATCH", "PURGE", "PUT", "QUERY", "REBIND", "REPORT", "SEARCH",
    "SOURCE", "SUBSCRIBE", "TRACE", "UNBIND", "UNLINK", "UNLOCK", "UNSUBSCRIBE",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: Vec<u8>,
    pub value: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    Request { method: &'static str, target: Vec<u8> },
    Response { status: u16, reason: Vec<u8> },
}

/// Where a body ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Length(u64),
    Chunked,
    /// A transfer coding does not say, or nothing does.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    pub start: Start,
    /// The `x` of `HTTP/1.x`.
    pub minor_version: u8,
    pub fields: Vec<Field>,
    pub extent: Extent,
    /// Whether another message may follow on this connection.
    pub persists: bool,
    /// Whether it asks for another protocol or a tunnel, or grants one.
    pub upgrades: bool,
}

impl Field {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.as_bytes())
    }
}

pub fn is_token(name: &[u8]) -> bool {
    let fits = |byte: &u8| byte.is_ascii_alphanumeric() || b"-!#$%&'*+.^_`|~".contains(byte);
    !name.is_empty() && name.iter().all(fits)
}

pub fn is_field_value(value: &[u8]) -> bool {
    value.iter().all(|&byte| byte == b'\t' || !byte.is_ascii_control())
}

/// Whether a list with commas has this item.
pub fn lists(value: &[u8], item: &str) -> bool {
    items(value).any(|each| each.eq_ignore_ascii_case(item.as_bytes()))
}

fn items(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    value.split(|&byte| byte == b',').map(<[u8]>::trim_ascii)
}

/// Where these first bytes stop looking like a message, so that rubbish is refused without a wait
/// for its line to end.
pub(super) fn false_start(bytes: &[u8], role: Role) -> Option<(usize, Fault)> {
    let (words, separator, fault) = match role {
        Role::Server => (&METHODS[..], b' ', Fault::Method),
        Role::Client { .. } => (&["HTTP"][..], b'/', Fault::NotAResponse),
    };
    let mut longest = 0;
    for word in words.iter().filter(|word| word.as_bytes().first() == bytes.first()) {
        let expected = word.bytes().chain([separator]);
        longest = longest.max(expected.zip(bytes).position(|(one, other)| one != *other)?);
    }
    (!bytes.is_empty()).then_some((longest, fault))
}

impl Head {
    /// `bytes` is a start line and `count` more, up to a blank one.
    pub(super) fn parse(bytes: &[u8], count: usize, rules: &Rules) -> Result<Self, Fault> {
        let (line, rest) = bytes.split_at(memchr::memchr(b'\n', bytes).map_or(0, |at| at + 1));
        let (start, minor_version) = match rules.role {
            Role::Server => request_line(line)?,
            Role::Client { .. } => status_line(line)?,
        };
        let fields = parse_fields(rest, count, rules.is_lenient)?;
        let declared = declared_extent(&fields, rules.role)?;
        let connection = |option| {
            let names_it = |field: &Field| field.is("connection") || field.is("proxy-connection");
            fields.iter().any(|field| names_it(field) && lists(&field.value, option))
        };
        let offers = fields.iter().any(|field| field.is("upgrade")) && connection("upgrade");
        let (upgrades, extent) = match (&start, rules.role) {
            (Start::Request { method: "CONNECT", .. }, _)
            | (Start::Response { status: ..100 | 200.., .. }, Role::Client { asked: "CONNECT" }) => {
                (true, Extent::Length(0))
            }
            (Start::Request { .. }, _) => (offers, declared.unwrap_or(Extent::Length(0))),
            (Start::Response { status: 101, .. }, _) => (offers, Extent::Length(0)),
            (Start::Response { status: 100..200 | 204 | 304, .. }, _)
            | (_, Role::Client { asked: "HEAD" }) => (false, Extent::Length(0)),
            (Start::Response { .. }, _) => (false, declared.unwrap_or(Extent::Unknown)),
        };
        let is_interim = matches!(start, Start::Response { status: 100 | 102..200, .. });
        let stays_open = !connection("close") && (minor_version > 0 || connection("keep-alive"));
        let persists = is_interim || (stays_open && extent != Extent::Unknown);
        Ok(Self { start, minor_version, fields, extent, persists, upgrades })
    }
}

fn request_line(line: &[u8]) -> Result<(Start, u8), Fault> {
    let mut request = httparse::Request::new(&mut []);
    let parsed = ParserConfig::default()
        .allow_multiple_spaces_in_request_line_delimiters(true)
        .parse_request(&mut request, line);
    let method = METHODS.into_iter().find(|&known| request.method == Some(known));
    let method = method.ok_or(Fault::Method)?;
    let has_form = |target: &&str| {
        let is_absolute = || target.split_once("://").is_some_and(|it| is_token(it.0.as_bytes()));
        target.is_ascii()
            && (target.starts_with(['/', '*']) || method == "CONNECT" || is_absolute())
    };
    let target = request.path.filter(has_form).ok_or(Fault::Target)?.into();
    let version = parsed.ok().and(request.version).ok_or(Fault::Version)?;
    Ok((Start::Request { method, target }, version))
}

fn status_line(line: &[u8]) -> Result<(Start, u8), Fault> {
    let mut response = httparse::Response::new(&mut []);
    let parsed = response.parse(line);
    let version = response.version.ok_or(Fault::Version)?;
    let status = parsed.ok().and(response.code).ok_or(Fault::Status)?;
    // `httparse` gives no reason that is not ASCII.
    let reason = without_ending(line).get("HTTP/1.1 200 ".len()..).unwrap_or_default().into();
    Ok((Start::Response { status, reason }, version))
}

fn without_ending(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// `bytes` is at most `count` lines, and then a blank one.
pub(super) fn parse_fields(
    bytes: &[u8],
    count: usize,
    is_lenient: bool,
) -> Result<Vec<Field>, Fault> {
    let lines = || bytes.split_inclusive(|&byte| byte == b'\n').map(without_ending);
    let has_bare_return = || lines().any(|line| line.contains(&b'\r'));
    match httparse::parse_headers(bytes, &mut vec![EMPTY_HEADER; count]) {
        Ok(httparse::Status::Complete((_, headers))) => Ok(headers
            .iter()
            .map(|header| Field { name: header.name.into(), value: header.value.into() })
            .collect()),
        _ if has_bare_return() => Err(Fault::BareReturn),
        _ if is_lenient => loose_fields(lines()),
        Err(httparse::Error::HeaderValue) => Err(Fault::FieldValue),
        _ => Err(Fault::FieldName),
    }
}

/// Takes values with control characters, and those that go on in an indented line.
fn loose_fields<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Result<Vec<Field>, Fault> {
    let mut fields = Vec::<Field>::new();
    for line in lines.filter(|line| !line.is_empty()) {
        if let (b' ' | b'\t', Some(last)) = (line[0], fields.last_mut()) {
            last.value.extend(line.trim_ascii_end());
            continue;
        }
        let colon = memchr::memchr(b':', line).filter(|&at| is_token(&line[..at]));
        let (name, value) = line.split_at(colon.ok_or(Fault::FieldName)?);
        fields.push(Field { name: name.into(), value: value[1..].trim_ascii().into() });
    }
    Ok(fields)
}

/// Refuses whatever two readers could take for different lengths.
pub(super) fn declared_extent(fields: &[Field], role: Role) -> Result<Option<Extent>, Fault> {
    let mut extent = None;
    for field in fields {
        if field.is("content-length") {
            extent = match extent {
                None => Some(Extent::Length(number(&field.value, 10).ok_or(Fault::BadLength)?)),
                Some(Extent::Length(_)) => return Err(Fault::SecondLength),
                Some(_) => return Err(Fault::LengthAfterCoding),
            };
        } else if field.is("transfer-encoding") {
            for coding in items(&field.value) {
                extent = Some(match extent {
                    Some(Extent::Length(_)) => return Err(Fault::CodingAfterLength),
                    Some(Extent::Chunked) if role == Role::Server => return Err(Fault::BadCoding),
                    _ if field.value.is_empty() => return Err(Fault::BadCoding),
                    _ if coding.eq_ignore_ascii_case(b"chunked") => Extent::Chunked,
                    _ => Extent::Unknown,
                });
            }
        }
    }
    Ok(extent)
}

/// Only digits, where Rust's own parser would take a sign too.
pub(super) fn number(digits: &[u8], radix: u32) -> Option<u64> {
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    u64::from_str_radix(digits, radix).ok()
}
