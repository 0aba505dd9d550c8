//! Secrets, and the random names of things.

use std::fmt;

use sha2::{Digest, Sha256};

/// Five bits a letter, without the ones that are mistaken for others.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const TOKEN_LETTERS: usize = 32;

/// A secret that proves who is asking. It never shows in `Debug` output.
#[derive(Clone)]
pub struct Token(String);

/// What is stored in a token's place. Tokens are random and long, so a fast hash is enough.
pub type TokenHash = [u8; 32];

impl Token {
    pub fn random() -> Self {
        Self(random_code(TOKEN_LETTERS))
    }

    /// `text`, if it could have come from [`Self::random`].
    pub fn well_formed(text: &str) -> Option<Self> {
        (text.len() == TOKEN_LETTERS && text.bytes().all(|byte| ALPHABET.contains(&byte)))
            .then(|| Self(text.to_owned()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub fn hash(&self) -> TokenHash {
        hash(&self.0)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

/// What a new table's id and tokens are made from. The same secret makes the same table, and makes it only once.
pub struct Secret([u8; 32]);

impl Secret {
    pub fn random() -> Self {
        Self(random_bytes())
    }

    /// It is as secret as the best kept of its `parts`.
    pub fn of(parts: &[&[u8]]) -> Self {
        Self(parts.iter().fold(Sha256::new(), |all, part| all.chain_update(Sha256::digest(part))).finalize().into())
    }

    pub fn code(&self, purpose: &str, letters: usize) -> String {
        spell(&Self::of(&[&self.0, purpose.as_bytes()]).0[..letters])
    }

    pub fn token(&self, purpose: &str) -> Token {
        Token(self.code(purpose, TOKEN_LETTERS))
    }
}

pub fn hash(text: &str) -> TokenHash {
    Sha256::digest(text).into()
}

/// A short name for a hash, which gives nothing of its token away.
pub fn fingerprint(hash: &TokenHash) -> String {
    spell(&hash[..12])
}

pub fn random_code(letters: usize) -> String {
    spell(&random_bytes::<32>()[..letters])
}

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system has a source of randomness");
    bytes
}

fn spell(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}
