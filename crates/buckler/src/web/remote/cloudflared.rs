//! Cloudflare's program for quick tunnels: where it is, how it is run, and what its log means.

use std::collections::HashSet;
use std::env;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::Status;
use crate::web::PublicUrl;

/// Where its installers put it. A program that is already running does not see them add to the path.
const USUAL_FOLDERS: &[&str] = if cfg!(windows) {
    &[r"C:\Program Files (x86)\cloudflared", r"C:\Program Files\cloudflared"]
} else {
    &["/opt/homebrew/bin", "/usr/local/bin"]
};
const LONGEST_COMPLAINT: usize = 300;

/// Starts a quick tunnel to `origin`, with its log piped from standard error.
pub fn spawn(origin: &str) -> io::Result<Child> {
    // The GM's own configuration could lead the tunnel to some other service of theirs.
    let no_config = if cfg!(windows) { "NUL" } else { "/dev/null" };
    let run = |program| {
        let mut command = Command::new(program);
        command.args(["tunnel", "--config", no_config, "--no-autoupdate", "--url", origin]);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()
    };
    let is_found = |run: &io::Result<Child>| !run.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
    places().into_iter().map(run).find(is_found).unwrap_or_else(|| Err(ErrorKind::NotFound.into()))
}

fn places() -> Vec<PathBuf> {
    if let Some(named) = env::var_os("BUCKLER_CLOUDFLARED").filter(|named| !named.is_empty()) {
        return vec![named.into()];
    }
    let name = format!("cloudflared{}", env::consts::EXE_SUFFIX);
    let beside_buckler = env::current_exe().map(|buckler| buckler.with_file_name(&name));
    let usual = USUAL_FOLDERS.iter().map(|folder| PathBuf::from(folder).join(&name));
    [PathBuf::from(&name)].into_iter().chain(beside_buckler).chain(usual).collect()
}

/// What the log has said so far. A line is a time, a level, a message and `key=value` pairs, or else a fatal error.
#[derive(Default)]
pub struct Log {
    url: Option<PublicUrl>,
    /// The `connIndex` of each connection to Cloudflare that is up.
    connections: HashSet<String>,
    has_connected: bool,
    complaint: Option<String>,
}

impl Log {
    pub fn read(&mut self, line: &str) {
        let words: Vec<_> = line.split_whitespace().collect();
        let (is_complaint, message) = match words[..] {
            [] => return,
            [_, "DBG" | "INF" | "WRN", ..] => (false, &words[2..]),
            [_, "ERR" | "FTL", ..] => (true, &words[2..]),
            _ => (true, &words[..]),
        };
        // The address stands alone in a box. The terms of use and errors name other addresses.
        if let (None, ["|", address, "|"]) = (&self.url, message) {
            self.url = address.parse().ok();
        }
        let text = message.join(" ");
        if let Some(index) = message.iter().find_map(|word| word.strip_prefix("connIndex=")) {
            const DOWN: [&str; 4] = ["Unregistered", "Retrying connection", "Connection terminated", "Lost connection"];
            if message.iter().any(|word| word.eq_ignore_ascii_case("registered")) {
                self.connections.insert(index.to_owned());
                (self.has_connected, self.complaint) = (true, None);
            } else if DOWN.iter().any(|start| text.starts_with(start)) {
                self.connections.remove(index);
            }
        }
        // It remarks on the empty configuration that it was given.
        if is_complaint && !text.starts_with("Configuration file") {
            self.complaint = Some(text.chars().take(LONGEST_COMPLAINT).collect());
        }
    }

    /// The address is printed before it works, and on some networks it never does. So it waits for a connection.
    pub fn status(&self) -> Status {
        match self.url.clone().filter(|_| self.has_connected) {
            None => Status::Opening(self.complaint.clone()),
            Some(url) if self.connections.is_empty() => Status::Interrupted(url),
            Some(url) => Status::Open(url),
        }
    }

    pub fn last_words(self) -> String {
        self.complaint.unwrap_or_else(|| "cloudflared ended, and gave no reason".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tunnel_is_open_while_it_has_an_address_and_a_connection() {
        let url: PublicUrl = "https://red-oak.trycloudflare.com".parse().unwrap();
        let (open, interrupted) = (Status::Open(url.clone()), Status::Interrupted(url));
        let mut log = Log::default();
        for (line, status) in [
            ("ERR Configuration file /dev/null was empty", &Status::Opening(None)),
            ("INF Its terms are at https://www.cloudflare.com", &Status::Opening(None)),
            ("INF |  https://red-oak.trycloudflare.com    |\r", &Status::Opening(None)),
            ("ERR Failed to dial connIndex=0", &Status::Opening(Some("Failed to dial connIndex=0".into()))),
            ("INF Registered tunnel connection connIndex=0 protocol=quic", &open),
            ("INF Connection 5c31 registered connIndex=1", &open),
            ("INF Unregistered tunnel connection connIndex=0", &open),
            ("ERR Request failed connIndex=1 dest=https://red-oak.trycloudflare.com/", &open),
            ("INF Retrying connection in up to 2s connIndex=1", &interrupted),
            ("INF Registered tunnel connection connIndex=1", &open),
        ] {
            log.read(&format!("2026-01-01T20:00:00Z {line}"));
            assert_eq!(&log.status(), status, "{line}");
        }
        assert!(log.last_words().contains("gave no reason"));
    }

    #[test]
    fn an_address_in_an_error_is_not_the_tunnel_s() {
        let error = "failed to request quick Tunnel: Post https://api.trycloudflare.com : no such host";
        let mut log = Log::default();
        for line in [error, "", "  "] {
            log.read(line);
        }
        assert_eq!(log.url, None);
        assert_eq!(log.last_words(), error);
    }
}
