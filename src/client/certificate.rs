//! Trust in one certificate that the person chose, in place of an authority.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, SignatureScheme};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use x509_parser::certificate::X509Certificate;

/// The SHA-256 of a certificate's DER, in lower-case hex.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Fingerprint(String);

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        let is_one = hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_one.then(|| Self(hex.to_ascii_lowercase())).ok_or("not a SHA-256 fingerprint")
    }
}

impl Fingerprint {
    fn of(der: &[u8]) -> Self {
        Self(Sha256::digest(der).iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// As OpenSSL and browsers show it, on two lines.
    pub fn shown(&self) -> String {
        let gap = |at| {
            if at == 32 {
                ":\n"
            } else if at > 0 && at % 2 == 0 {
                ":"
            } else {
                ""
            }
        };
        self.0
            .to_uppercase()
            .char_indices()
            .map(|(at, digit)| format!("{}{digit}", gap(at)))
            .collect()
    }
}

/// The certificate that a server sent. It has not been verified.
#[derive(Clone, Debug)]
pub struct PresentedCertificate {
    pub fingerprint: Fingerprint,
    pub is_self_signed: bool,
}

#[derive(Debug)]
pub(super) struct PinnedVerifier {
    /// With `None`, the verifier only records the certificate, and every handshake fails.
    chosen: Option<Fingerprint>,
    pub presented: OnceLock<PresentedCertificate>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl PinnedVerifier {
    pub fn config(chosen: Option<Fingerprint>) -> Option<(ClientConfig, Arc<Self>)> {
        let provider = crypto::CryptoProvider::get_default()?;
        let algorithms = provider.signature_verification_algorithms;
        let verifier = Arc::new(Self { chosen, presented: OnceLock::new(), algorithms });
        let mut config = ClientConfig::builder_with_provider(Arc::clone(provider))
            .with_safe_default_protocol_versions()
            .ok()?
            .dangerous()
            .with_custom_certificate_verifier(verifier.clone())
            .with_no_client_auth();
        // A resumed session shows no certificate, so a changed one would go unnoticed.
        config.resumption = rustls::client::Resumption::disabled();
        Some((config, verifier))
    }

    /// Also takes X.509 version 1, which many devices still make and rustls cannot parse.
    fn verify_by_key(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let parsed = parse(certificate).ok_or(CertificateError::BadEncoding)?;
        let key = parsed.public_key().raw.into();
        crypto::verify_tls13_signature_with_raw_key(message, &key, signature, &self.algorithms)
    }
}

fn parse(der: &[u8]) -> Option<X509Certificate<'_>> {
    x509_parser::parse_x509_certificate(der).ok().map(|(_, certificate)| certificate)
}

/// Compares names only. The answer picks the wizard's advice, and never grants trust.
fn is_self_signed(der: &[u8]) -> bool {
    parse(der).is_some_and(|it| it.subject().as_raw() == it.issuer().as_raw())
}

impl ServerCertVerifier for PinnedVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let fingerprint = Fingerprint::of(certificate);
        if self.chosen.as_ref() == Some(&fingerprint) {
            return Ok(ServerCertVerified::assertion());
        }
        let is_self_signed = is_self_signed(certificate);
        self.presented.get_or_init(|| PresentedCertificate { fingerprint, is_self_signed });
        Err(CertificateError::ApplicationVerificationFailure.into())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
            .or_else(|_| self.verify_by_key(message, certificate, signature))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.verify_by_key(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use rustls::pki_types::PrivateKeyDer;
    use rustls::sign::{CertifiedKey, SingleCertAndKey};
    use rustls::{ClientConnection, Connection, ServerConfig, ServerConnection};

    use super::*;

    fn shake(mut client: Connection, mut server: Connection) -> Result<(), Error> {
        let pass = |from: &mut Connection, to: &mut Connection| {
            let mut bytes = Vec::new();
            while from.wants_write() {
                from.write_tls(&mut bytes).unwrap();
            }
            to.read_tls(&mut bytes.as_slice()).unwrap();
            to.process_new_packets().map(drop)
        };
        while client.is_handshaking() {
            pass(&mut client, &mut server)?;
            pass(&mut server, &mut client)?;
        }
        Ok(())
    }

    #[test]
    fn a_certificate_is_self_signed_if_its_issuer_is_its_subject() {
        let key = rcgen::KeyPair::generate().unwrap();
        let named = |name: &str| {
            let mut params = rcgen::CertificateParams::new([name.to_owned()]).unwrap();
            params.distinguished_name.push(rcgen::DnType::CommonName, name);
            params
        };
        let authority = rcgen::Issuer::new(named("authority"), &key);
        assert!(is_self_signed(named("nas").self_signed(&key).unwrap().der()));
        assert!(!is_self_signed(named("nas").signed_by(&key, &authority).unwrap().der()));
        assert!(!is_self_signed(b"not a certificate"));
    }

    #[test]
    fn the_chosen_certificate_is_no_use_without_its_key() {
        #[allow(deprecated)]
        let _ = crypto::ring::default_provider().install_default();
        let provider = crypto::CryptoProvider::get_default().unwrap();
        let [chosen, other] =
            [(); 2].map(|()| rcgen::generate_simple_self_signed(["a".into()]).unwrap());
        for version in rustls::ALL_VERSIONS {
            for (shown, signer, is_accepted) in
                [(&chosen, &chosen, true), (&chosen, &other, false), (&other, &other, false)]
            {
                let key = PrivateKeyDer::Pkcs8(signer.signing_key.serialize_der().into());
                let key = provider.key_provider.load_private_key(key).unwrap();
                let pair =
                    SingleCertAndKey::from(CertifiedKey::new(vec![shown.cert.der().clone()], key));
                let server = ServerConfig::builder_with_provider(Arc::clone(provider))
                    .with_protocol_versions(&[version])
                    .unwrap()
                    .with_no_client_auth()
                    .with_cert_resolver(Arc::new(pair));
                let (client, _) =
                    PinnedVerifier::config(Some(Fingerprint::of(chosen.cert.der()))).unwrap();
                let client =
                    ClientConnection::new(client.into(), "another.name".try_into().unwrap());
                let outcome = shake(
                    client.unwrap().into(),
                    ServerConnection::new(server.into()).unwrap().into(),
                );
                assert_eq!(outcome.is_ok(), is_accepted, "{version:?}: {outcome:?}");
            }
        }
    }
}
