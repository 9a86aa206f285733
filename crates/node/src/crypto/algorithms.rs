//! The hash functions, by name.

use hmac::digest::{FixedOutput, KeyInit, Update};
use hmac::{Hmac, SimpleHmac};
use md5::Md5;
use sha1::Sha1;
use sha2::{Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256};
use sha3::{Sha3_224, Sha3_256, Sha3_384, Sha3_512};

use crate::pool;

/// In megabytes a second, about that of SHA-2 without special instructions.
const SPEED: u64 = 400;

/// A hash or an HMAC that is under way.
pub(super) trait Digester: Send {
    fn absorb(&mut self, bytes: &[u8]);
    fn fork(&self) -> Box<dyn Digester>;
    fn finish(self: Box<Self>) -> Vec<u8>;
}

impl<T: Update + FixedOutput + Clone + Send + 'static> Digester for T {
    fn absorb(&mut self, bytes: &[u8]) {
        pool::count_bytes(bytes.len(), SPEED);
        self.update(bytes);
    }

    fn fork(&self) -> Box<dyn Digester> {
        Box::new(self.clone())
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.finalize_fixed().to_vec()
    }
}

pub(super) struct Algorithm {
    /// As OpenSSL spells them.
    pub names: &'static [&'static str],
    pub hash: fn() -> Box<dyn Digester>,
    pub hmac: fn(key: &[u8]) -> Box<dyn Digester>,
    pub pbkdf2: fn(password: &[u8], salt: &[u8], iterations: u32, key: &mut [u8]),
}

pub(super) static ALGORITHMS: [Algorithm; 12] = [
    Algorithm::of::<Sha256, Hmac<Sha256>>(&["sha256", "sha-256", "sha2-256", "RSA-SHA256"]),
    Algorithm::of::<Sha1, Hmac<Sha1>>(&["sha1", "sha-1", "RSA-SHA1"]),
    Algorithm::of::<Md5, Hmac<Md5>>(&["md5", "RSA-MD5"]),
    Algorithm::of::<Sha512, Hmac<Sha512>>(&["sha512", "sha-512", "sha2-512", "RSA-SHA512"]),
    Algorithm::of::<Sha384, Hmac<Sha384>>(&["sha384", "sha-384", "sha2-384", "RSA-SHA384"]),
    Algorithm::of::<Sha224, Hmac<Sha224>>(&["sha224", "sha-224", "sha2-224", "RSA-SHA224"]),
    Algorithm::of::<Sha512_224, Hmac<Sha512_224>>(&["sha512-224", "sha-512/224"]),
    Algorithm::of::<Sha512_256, Hmac<Sha512_256>>(&["sha512-256", "sha-512/256"]),
    Algorithm::of::<Sha3_224, SimpleHmac<Sha3_224>>(&["sha3-224"]),
    Algorithm::of::<Sha3_256, SimpleHmac<Sha3_256>>(&["sha3-256"]),
    Algorithm::of::<Sha3_384, SimpleHmac<Sha3_384>>(&["sha3-384"]),
    Algorithm::of::<Sha3_512, SimpleHmac<Sha3_512>>(&["sha3-512"]),
];

/// How the names start of the hashes that Node has and jsrun lacks.
const LACKING: [&str; 7] = ["blake2", "keccak", "md5-sha1", "ripemd", "rmd160", "shake", "sm3"];

const ANY_KEY: &str = "HMAC takes a key of any length";

impl Algorithm {
    const fn of<H, M>(names: &'static [&'static str]) -> Self
    where
        H: Digester + Default + 'static,
        M: KeyInit + Update + FixedOutput + Clone + Send + Sync + 'static,
    {
        Self {
            names,
            hash: || Box::new(H::default()),
            hmac: |key| Box::new(M::new_from_slice(key).expect(ANY_KEY)),
            pbkdf2: |password, salt, iterations, key| {
                // For each digest in the key, an iteration hashes two blocks of twice that size.
                let hashed = 4 * key.len().next_multiple_of(M::output_size());
                pool::count_bytes(hashed.saturating_mul(iterations as usize), SPEED);
                pbkdf2::pbkdf2::<M>(password, salt, iterations, key).expect(ANY_KEY);
            },
        }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        ALGORITHMS.iter().find(|it| it.names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    pub fn is_lacking(name: &str) -> bool {
        LACKING.iter().any(|start| name.to_ascii_lowercase().starts_with(start))
    }
}
