//! The way in for players who are elsewhere: a tunnel that Buckler runs, or the address of someone else's.
//!
//! Either adds a name that the server answers to, and nothing more. Its requests need the same tokens as any other.

mod cloudflared;

use std::io::{self, BufRead, BufReader};
use std::process::{Child, ChildStderr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

use self::cloudflared::Log;
use super::PublicUrl;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Off,
    /// It was asked for, and `cloudflared` is not installed.
    Missing,
    /// With the program's latest complaint.
    Opening(Option<String>),
    Open(PublicUrl),
    /// The program has lost touch with Cloudflare, and is trying again under the same address.
    Interrupted(PublicUrl),
    /// The program ended unasked, for this reason.
    Failed(String),
    /// Another program's tunnel, of which Buckler knows only the address.
    Typed(PublicUrl),
}

impl Status {
    pub fn url(&self) -> Option<&PublicUrl> {
        match self {
            Self::Open(url) | Self::Interrupted(url) | Self::Typed(url) => Some(url),
            Self::Off | Self::Missing | Self::Opening(_) | Self::Failed(_) => None,
        }
    }
}

/// A status, and how many came before it.
#[derive(Clone, Default)]
pub struct State {
    pub status: Status,
    pub serial: u64,
}

/// Nothing of it is stored, so it is off at each start. Starting and stopping block.
#[derive(Default)]
pub struct Remote {
    state: watch::Sender<State>,
    program: Mutex<Option<Child>>,
}

impl Remote {
    pub fn state(&self) -> State {
        self.state.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<State> {
        self.state.subscribe()
    }

    /// Opens a tunnel to `origin`, unless one is running.
    pub fn start(self: &Arc<Self>, origin: &str) {
        let mut program = self.program();
        if program.is_some() {
            return;
        }
        match cloudflared::spawn(origin) {
            Ok(mut child) => {
                let (remote, id, output) = (self.clone(), child.id(), child.stderr.take());
                *program = Some(child);
                self.set(Status::Opening(None));
                std::thread::spawn(move || output.map(|output| remote.follow(id, output)));
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => self.set(Status::Missing),
            Err(error) => self.set(Status::Failed(format!("cloudflared could not be started: {error}"))),
        }
    }

    /// Takes another tunnel's address, in the place of any that is running.
    pub fn use_address(&self, url: PublicUrl) {
        self.end(&mut self.program(), Status::Typed(url));
    }

    pub fn stop(&self) {
        self.end(&mut self.program(), Status::Off);
    }

    /// Keeps the status in step with the log of the process `id`, until it ends or is replaced.
    fn follow(&self, id: u32, output: ChildStderr) {
        let if_current = || Some(self.program()).filter(|program| program.as_ref().map(Child::id) == Some(id));
        let mut log = Log::default();
        for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
            let Some(_current) = if_current() else { return };
            log.read(&String::from_utf8_lossy(&line));
            self.set(log.status());
        }
        if let Some(mut program) = if_current() {
            // Its words may quote a link with its key, so they are kept for the GM's page.
            tracing::warn!("the tunnel has closed; Invite › Remote says why, and opens another");
            self.end(&mut program, Status::Failed(log.last_words()));
        }
    }

    fn end(&self, program: &mut Option<Child>, status: Status) {
        if let Some(mut child) = program.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
        self.set(status);
    }

    fn set(&self, status: Status) {
        self.state.send_if_modified(|state| {
            let is_news = state.status != status;
            *state = State { status, serial: state.serial + u64::from(is_news) };
            is_news
        });
    }

    fn program(&self) -> MutexGuard<'_, Option<Child>> {
        self.program.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
