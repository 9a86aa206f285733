//! How rustls is set up for one connection.
//!
//! The handshake only proves that the peer holds the key of the certificate that it shows. As in
//! Node, that certificate is judged afterwards, and before any data passes, since a script may
//! accept one that fails and may ask why it did.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{ClientConnection, Resumption};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::NoServerSessionStorage;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::time_provider::TimeProvider;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, DistinguishedName, Error};
use rustls::{ServerConfig, SignatureScheme, SupportedProtocolVersion};

use super::certificate::Certificate;

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is quick to build")]
pub(super) fn provider() -> &'static Arc<CryptoProvider> {
    static RING: LazyLock<Arc<CryptoProvider>> =
        LazyLock::new(|| Arc::new(crypto::ring::default_provider()));
    &RING
}

pub(super) struct Settings {
    pub credentials: Option<Arc<CertifiedKey>>,
    pub versions: Vec<&'static SupportedProtocolVersion>,
    /// For ALPN, the most wanted first.
    pub protocols: Vec<Vec<u8>>,
    pub peer: KeyProof,
    /// Seconds since the Unix epoch, on the script's clock.
    pub now: u64,
}

impl Settings {
    /// A name that is none in DNS is not sent.
    pub fn client(self, name: String) -> Result<ClientConnection, Error> {
        let builder =
            ClientConfig::builder_with_details(provider().clone(), Arc::new(At(self.now)))
                .with_protocol_versions(&self.versions)?
                .dangerous()
                .with_custom_certificate_verifier(Arc::new(self.peer));
        let mut config = match self.credentials {
            Some(own) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(own))),
            None => builder.with_no_client_auth(),
        };
        config.alpn_protocols = self.protocols;
        config.resumption = Resumption::disabled();
        let unnamed = std::net::Ipv4Addr::UNSPECIFIED.into();
        ClientConnection::new(Arc::new(config), ServerName::try_from(name).unwrap_or(unnamed))
    }

    pub fn server(self) -> Result<Arc<ServerConfig>, Error> {
        let builder =
            ServerConfig::builder_with_details(provider().clone(), Arc::new(At(self.now)))
                .with_protocol_versions(&self.versions)?
                .with_client_cert_verifier(Arc::new(self.peer));
        let mut config = builder.with_cert_resolver(match self.credentials {
            Some(own) => Arc::new(SingleCertAndKey::from(own)),
            // With nothing in it, this has rustls tell the client that the handshake fails.
            None => Arc::new(rustls::server::ResolvesServerCertUsingSni::new()),
        });
        config.alpn_protocols = self.protocols;
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        Ok(Arc::new(config))
    }
}

#[derive(Debug)]
struct At(u64);

impl TimeProvider for At {
    fn current_time(&self) -> Option<UnixTime> {
        Some(UnixTime::since_unix_epoch(Duration::from_secs(self.0)))
    }
}

/// Checks the handshake's signature, and nothing else. The fields are a server's wishes.
#[derive(Debug)]
pub(super) struct KeyProof {
    pub is_requested: bool,
    pub is_required: bool,
}

/// The methods that rustls's two kinds of verifier share.
macro_rules! signature_checks {
    () => {
        fn verify_tls12_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer<'_>,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            let algorithms = &provider().signature_verification_algorithms;
            crypto::verify_tls12_signature(message, certificate, signed, algorithms)
        }

        /// Goes by the bare key, since webpki reads no certificate of the first version.
        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer<'_>,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            let parsed = Certificate::parse(certificate);
            let key = parsed.map_err(|_| CertificateError::BadEncoding)?.key.into();
            let algorithms = &provider().signature_verification_algorithms;
            crypto::verify_tls13_signature_with_raw_key(message, &key, signed, algorithms)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            provider().signature_verification_algorithms.supported_schemes()
        }
    };
}

impl ServerCertVerifier for KeyProof {
    signature_checks!();

    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }
}

impl ClientCertVerifier for KeyProof {
    signature_checks!();

    fn offer_client_auth(&self) -> bool {
        self.is_requested
    }

    fn client_auth_mandatory(&self) -> bool {
        self.is_requested && self.is_required
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Ok(ClientCertVerified::assertion())
    }
}
