//! Whether a chain of certificates leads to a trusted one. Whose it is, `identity.js` decides.

use std::time::Duration;

use rustls::pki_types::{CertificateDer, UnixTime};
use webpki::{EndEntityCert, Error, KeyUsage, VerifiedPath, anchor_from_trusted_cert};

use super::certificate::Certificate;
use super::config::provider;
use super::fault::Fault;

/// `chain` starts with the peer's own certificate. `now` is in seconds since the Unix epoch.
pub(super) fn verify(
    chain: &[CertificateDer<'_>],
    trusted: &[CertificateDer<'_>],
    usage: KeyUsage,
    now: u64,
) -> Result<(), Fault> {
    let [leaf, intermediates @ ..] = chain else {
        return Err(Fault::new("UNABLE_TO_GET_ISSUER_CERT", "unable to get issuer certificate"));
    };
    let checked = match trusted.contains(leaf) {
        // A self-signed certificate usually calls itself an authority, which webpki refuses in a leaf.
        true => parse(leaf).and_then(|leaf| check_dates(&leaf, now)),
        false => find_path(leaf, intermediates, trusted, usage, now),
    };
    checked.map_err(|error| explain(&error, chain))
}

fn parse<'a>(der: &'a [u8]) -> Result<Certificate<'a>, Error> {
    Certificate::parse(der).map_err(|_| Error::BadDer)
}

fn time(seconds: u64) -> UnixTime {
    UnixTime::since_unix_epoch(Duration::from_secs(seconds))
}

fn check_dates(certificate: &Certificate<'_>, now: u64) -> Result<(), Error> {
    match (*certificate.validity.start(), *certificate.validity.end()) {
        (from, _) if now < from => {
            Err(Error::CertNotValidYet { time: time(now), not_before: time(from) })
        }
        (_, to) if now > to => Err(Error::CertExpired { time: time(now), not_after: time(to) }),
        _ => Ok(()),
    }
}

fn find_path(
    leaf: &CertificateDer<'_>,
    intermediates: &[CertificateDer<'_>],
    trusted: &[CertificateDer<'_>],
    usage: KeyUsage,
    now: u64,
) -> Result<(), Error> {
    let (roots, anchors): (Vec<_>, Vec<_>) =
        trusted.iter().filter_map(|it| Some((it, anchor_from_trusted_cert(it).ok()?))).unzip();
    let names_a_host = parse(leaf)?.has(|it| it.alternative_names.iter().any(|it| it.0 == "DNS"));
    // What OpenSSL checks and webpki does not.
    let check_path = |path: &VerifiedPath<'_>| {
        let at = anchors.iter().position(|anchor| std::ptr::eq(anchor, path.anchor()));
        let root = parse(roots[at.ok_or(Error::UnknownIssuer)?])?;
        check_dates(&root, now)?;
        if root.has(|it| !it.is_authority) {
            return Err(Error::EndEntityUsedAsCa);
        }
        // A server with no host name goes by its common name, to which webpki applies no constraint.
        let is_constrained = root.has(|it| it.constrains_names)
            || path.intermediate_certificates().any(|issuer| {
                parse(&issuer.der()).map_or(true, |issuer| issuer.has(|it| it.constrains_names))
            });
        match is_constrained && !names_a_host && usage == KeyUsage::server_auth() {
            true => Err(Error::NameConstraintViolation),
            false => Ok(()),
        }
    };
    let algorithms = provider().signature_verification_algorithms.all;
    EndEntityCert::try_from(leaf)?
        .verify_for_usage(
            algorithms,
            &anchors,
            intermediates,
            time(now),
            usage,
            None,
            Some(&check_path),
        )
        .map(drop)
}

fn explain(error: &Error, chain: &[CertificateDer<'_>]) -> Fault {
    let is_self_issued = |der: Option<&CertificateDer<'_>>| {
        der.is_some_and(|der| parse(der).is_ok_and(|it| it.is_self_issued()))
    };
    let (code, message) = match error {
        Error::CertExpired { .. } => ("CERT_HAS_EXPIRED", "certificate has expired"),
        Error::CertNotValidYet { .. } => {
            ("CERT_NOT_YET_VALID", "certificate is not yet valid or the system clock is incorrect")
        }
        _ if is_self_issued(chain.first()) => {
            ("DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate")
        }
        Error::UnknownIssuer if is_self_issued(chain.last()) => {
            ("SELF_SIGNED_CERT_IN_CHAIN", "self-signed certificate in certificate chain")
        }
        Error::UnknownIssuer if chain.len() == 1 => {
            ("UNABLE_TO_VERIFY_LEAF_SIGNATURE", "unable to verify the first certificate")
        }
        Error::UnknownIssuer => {
            ("UNABLE_TO_GET_ISSUER_CERT_LOCALLY", "unable to get local issuer certificate")
        }
        Error::InvalidSignatureForPublicKey => {
            ("CERT_SIGNATURE_FAILURE", "certificate signature failure")
        }
        Error::EndEntityUsedAsCa | Error::RequiredEkuNotFoundContext(_) => {
            ("INVALID_PURPOSE", "unsuitable certificate purpose")
        }
        Error::PathLenConstraintViolated => {
            ("PATH_LENGTH_EXCEEDED", "path length constraint exceeded")
        }
        Error::NameConstraintViolation => ("UNSPECIFIED", "permitted subtree violation"),
        other => return Fault::new("CERT_REJECTED", format!("certificate rejected: {other}")),
    };
    Fault::new(code, message)
}
