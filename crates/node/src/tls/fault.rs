//! Why a handshake, a record or a certificate is refused, under the codes that Node has from OpenSSL.

use boa_engine::{Context, JsValue, js_string};
use jsrun_host::bind::Members;
use rustls::{AlertDescription, Error, InvalidMessage, PeerIncompatible};

pub(super) struct Fault {
    code: String,
    message: String,
}

impl Fault {
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    pub fn to_value(&self, context: &Context) -> JsValue {
        let fault = Members::new(context).value("code", js_string!(&*self.code));
        fault.value("message", js_string!(&*self.message)).finish().into()
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        use PeerIncompatible as Peer;
        let reason = match &error {
            Error::AlertReceived(alert) => &alert_name(*alert),
            Error::InvalidMessage(
                InvalidMessage::InvalidContentType | InvalidMessage::UnknownProtocolVersion,
            ) => return Self::new("ERR_SSL_WRONG_VERSION_NUMBER", "the peer does not speak TLS"),
            Error::PeerIncompatible(
                Peer::ServerDoesNotSupportTls12Or13
                | Peer::ServerTlsVersionIsDisabledByOurConfig
                | Peer::SupportedVersionsExtensionRequired
                | Peer::Tls12NotOffered
                | Peer::Tls12NotOfferedOrEnabled,
            ) => "UNSUPPORTED_PROTOCOL",
            Error::PeerIncompatible(_) => "NO_SHARED_CIPHER",
            Error::NoApplicationProtocol => "NO_APPLICATION_PROTOCOL",
            Error::NoCertificatesPresented => "PEER_DID_NOT_RETURN_A_CERTIFICATE",
            Error::InvalidCertificate(_) => "BAD_SIGNATURE",
            Error::DecryptError => "DECRYPTION_FAILED_OR_BAD_RECORD_MAC",
            _ => "UNEXPECTED_MESSAGE",
        };
        Self::new(format!("ERR_SSL_{reason}"), error.to_string())
    }
}

/// As in `TLSV1_ALERT_UNKNOWN_CA`, after the version that brought the alert.
fn alert_name(alert: AlertDescription) -> String {
    let mut name = String::from(match u8::from(alert) {
        ..48 => "SSL/TLS_ALERT",
        109 | 116 => "TLSV13_ALERT",
        110..=114 => "TLSV1",
        _ => "TLSV1_ALERT",
    });
    let mut follows_capital = false;
    for letter in alert.as_str().unwrap_or("Unknown").chars() {
        if letter.is_uppercase() && !follows_capital {
            name.push('_');
        }
        follows_capital = letter.is_uppercase();
        name.push(letter.to_ascii_uppercase());
    }
    name
}
