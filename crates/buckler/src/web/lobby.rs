//! The QR code in the terminal is printed before any table is chosen, so it leads to the one that the GM has open.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::store::token::{self, Token};

/// It lasts until the server stops or an invitation is renewed.
pub struct Lobby(Mutex<Door>);

struct Door {
    code: String,
    table: Option<String>,
}

impl Lobby {
    pub(super) fn new() -> Self {
        Self(Mutex::new(Door { code: token::random_code(12), table: None }))
    }

    pub fn path(&self) -> String {
        format!("/j/{}", self.door().code)
    }

    pub fn lead_to(&self, table: &str) {
        self.door().table = Some(table.to_owned());
    }

    pub(super) fn opens_to(&self, code: &str) -> bool {
        token::hash(&self.door().code) == token::hash(code)
    }

    pub(super) fn table(&self) -> Option<String> {
        self.door().table.clone()
    }

    pub(super) fn shut(&self) {
        self.door().code = Token::random().reveal().to_owned();
    }

    fn door(&self) -> MutexGuard<'_, Door> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
