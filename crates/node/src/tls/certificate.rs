//! The fields of an X.509 certificate (RFC 5280) that scripts see, and that webpki keeps to itself.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use der::asn1::{AnyRef, GeneralizedTime, ObjectIdentifier, UtcTime};
use der::{Decode, Encode, ErrorKind, Reader, SliceReader, Tag, Tagged};

const ALTERNATIVE_NAMES: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.17");
const BASIC_CONSTRAINTS: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.19");
const NAME_CONSTRAINTS: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.30");

#[derive(Default)]
pub(super) struct Extensions {
    /// Each kind as Node calls it, and the name.
    pub alternative_names: Vec<(&'static str, String)>,
    pub is_authority: bool,
    pub constrains_names: bool,
}

pub(super) struct Certificate<'a> {
    pub serial: &'a [u8],
    pub issuer: AnyRef<'a>,
    pub subject: AnyRef<'a>,
    /// In seconds since the Unix epoch.
    pub validity: RangeInclusive<u64>,
    /// The `SubjectPublicKeyInfo`.
    pub key: Vec<u8>,
    /// The first version has none.
    pub extensions: Option<Extensions>,
}

impl<'a> Certificate<'a> {
    pub fn parse(der: &'a [u8]) -> der::Result<Self> {
        let [signed, _algorithm, _signature] = exactly(AnyRef::from_der(der)?)?;
        // The optional fields are the ones with a number of their own.
        let (optional, required): (Vec<_>, Vec<_>) =
            items(signed)?.into_iter().partition(|field| field.tag().is_context_specific());
        let [serial, _algorithm, issuer, validity, subject, key] = required[..] else {
            return Err(ErrorKind::Failed.into());
        };
        let [from, to] = exactly(validity)?;
        let extensions = optional.into_iter().find(|field| field.tag().number().value() == 3);
        Ok(Self {
            serial: serial.value(),
            issuer,
            subject,
            validity: seconds(from)?..=seconds(to)?,
            key: key.to_der()?,
            extensions: extensions.map(Extensions::parse).transpose()?,
        })
    }

    pub fn is_self_issued(&self) -> bool {
        self.subject == self.issuer
    }

    pub fn has(&self, test: impl FnOnce(&Extensions) -> bool) -> bool {
        self.extensions.as_ref().is_some_and(test)
    }
}

impl Extensions {
    fn parse(field: AnyRef<'_>) -> der::Result<Self> {
        let mut found = Self::default();
        for extension in items(AnyRef::from_der(field.value())?)? {
            let [id, .., content] = items(extension)?[..] else { continue };
            let parts = || items(AnyRef::from_der(content.value())?);
            match id.decode_as::<ObjectIdentifier>() {
                Ok(ALTERNATIVE_NAMES) => {
                    found.alternative_names =
                        parts()?.into_iter().filter_map(alternative).collect();
                }
                Ok(BASIC_CONSTRAINTS) => {
                    found.is_authority =
                        parts()?.first().is_some_and(|it| it.decode_as() == Ok(true));
                }
                Ok(NAME_CONSTRAINTS) => found.constrains_names = true,
                _ => {}
            }
        }
        Ok(found)
    }
}

/// The parts of a subject's or an issuer's name: each one's object identifier, and its text.
pub(super) fn attributes(name: AnyRef<'_>) -> der::Result<Vec<(String, String)>> {
    let groups = items(name)?.into_iter().map(items).collect::<der::Result<Vec<_>>>()?;
    let attribute = |pair| {
        let [id, text] = exactly(pair)?;
        Ok((id.decode_as::<ObjectIdentifier>()?.to_string(), text_of(text)))
    };
    groups.into_iter().flatten().map(attribute).collect()
}

fn text_of(text: AnyRef<'_>) -> String {
    if text.tag() != Tag::BmpString {
        return String::from_utf8_lossy(text.value()).into();
    }
    let units = text.value().as_chunks().0.iter().copied().map(u16::from_be_bytes);
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}

fn alternative(name: AnyRef<'_>) -> Option<(&'static str, String)> {
    let bytes = name.value();
    let address = <[u8; 4]>::try_from(bytes).map(IpAddr::from);
    let address = address.or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from));
    Some(match name.tag().is_context_specific().then(|| name.tag().number().value())? {
        1 => ("email", text_of(name)),
        2 => ("DNS", text_of(name)),
        6 => ("URI", text_of(name)),
        7 => match address.ok()? {
            IpAddr::V4(ip) => ("IP Address", ip.to_string()),
            IpAddr::V6(ip) => ("IP Address", ip.segments().map(|it| format!("{it:X}")).join(":")),
        },
        _ => return None,
    })
}

fn seconds(time: AnyRef<'_>) -> der::Result<u64> {
    let since_epoch = match time.tag() {
        // The years 1950 to 1969, which the crate refuses.
        Tag::UtcTime if matches!(time.value(), [b'5' | b'6', ..]) => return Ok(0),
        Tag::UtcTime => time.decode_as::<UtcTime>()?.to_unix_duration(),
        _ => time.decode_as::<GeneralizedTime>()?.to_unix_duration(),
    };
    Ok(since_epoch.as_secs())
}

/// What a sequence or a set holds.
fn items(list: AnyRef<'_>) -> der::Result<Vec<AnyRef<'_>>> {
    let mut reader = SliceReader::new(list.value())?;
    std::iter::from_fn(|| (!reader.is_finished()).then(|| reader.decode())).collect()
}

fn exactly<const N: usize>(list: AnyRef<'_>) -> der::Result<[AnyRef<'_>; N]> {
    items(list)?.try_into().map_err(|_| ErrorKind::Failed.into())
}
