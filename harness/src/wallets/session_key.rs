//! The provider's side of the Secret Service's `dh-ietf1024-sha256-aes128-cbc-pkcs7` session.

use aes::Aes128;
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit};
use num_bigint::BigUint;

/// The 1024-bit prime of RFC 2409's second Oakley group.
const PRIME: &[u8] = b"FFFFFFFFFFFFFFFFC90FDAA22168C234C4C6628B80DC1CD129024E088A67CC74020BBEA63B139B22514A08798E3404DD\
EF9519B3CD3A431B302B0A6DF25F14374FE1356D6D51C245E485B576625E7EC6F44C42E9A637ED6B0BFF5CB6F406B7ED\
EE386BFB5A899FA5AE9F24117C4B1FE649286651ECE65381FFFFFFFFFFFFFFFF";

pub struct SessionKey([u8; 16]);

impl SessionKey {
    /// The key, and our public number for the client. It guards only synthetic secrets.
    pub fn agree(their_public: &[u8]) -> (Self, Vec<u8>) {
        let (prime, private) = (
            BigUint::parse_bytes(PRIME, 16).expect("hexadecimal"),
            BigUint::from(fastrand::u128(2..)),
        );
        let shared = BigUint::from_bytes_be(their_public).modpow(&private, &prime).to_bytes_be();
        let mut key = [0; 16];
        hkdf::Hkdf::<sha2::Sha256>::new(None, &[vec![0; 128 - shared.len()], shared].concat())
            .expand(&[], &mut key)
            .expect("a short key");
        (Self(key), BigUint::from(2_u8).modpow(&private, &prime).to_bytes_be())
    }

    /// The initialisation vector and the cipher text.
    pub fn encrypt(&self, secret: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let vector = fastrand::u128(..).to_be_bytes();
        (
            vector.to_vec(),
            cbc::Encryptor::<Aes128>::new(&self.0.into(), &vector.into())
                .encrypt_padded_vec::<Pkcs7>(secret),
        )
    }

    pub fn decrypt(&self, vector: &[u8], cipher_text: &[u8]) -> Option<Vec<u8>> {
        cbc::Decryptor::<Aes128>::new_from_slices(&self.0, vector)
            .ok()?
            .decrypt_padded_vec::<Pkcs7>(cipher_text)
            .ok()
    }
}
