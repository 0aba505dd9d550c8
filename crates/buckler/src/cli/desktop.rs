//! What a start by double-click needs: a browser, the Buckler that is already running, and an error that stays.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::net::{SocketAddr, TcpStream};
use std::thread::sleep;
use std::time::Duration;

use maud::{DOCTYPE, html};

use super::Failure;
use crate::store::{Folder, token};

pub fn has_a_screen() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(|name| std::env::var_os(name).is_some())
}

/// The origin of the server that holds `folder`. It may have been started a moment ago, so this waits for it.
pub fn running_on(folder: &Folder) -> Option<String> {
    const PAUSE: Duration = Duration::from_millis(100);
    const TRIES: usize = 50;
    let answers = |origin: &String| {
        let address = origin.strip_prefix("http://").and_then(|address| address.parse::<SocketAddr>().ok());
        address.is_some_and(|address| TcpStream::connect_timeout(&address, PAUSE).is_ok())
    };
    for _ in 0..TRIES {
        if let Some(origin) = folder.address().filter(answers) {
            return Some(origin);
        }
        sleep(PAUSE);
    }
    None
}

/// A window that the program opened closes with it, and some desktops give it no window at all.
pub fn keep_in_sight(failure: &Failure) {
    if !io::stderr().is_terminal() {
        let _ = show_in_browser(failure);
    } else if io::stdin().is_terminal() {
        eprint!("\nPress Enter to close.");
        let _ = io::stdin().read_line(&mut String::new());
    }
}

fn show_in_browser(failure: &Failure) -> io::Result<()> {
    const TITLE: &str = "Buckler stopped";
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head { meta charset="utf-8"; meta name="color-scheme" content="light dark"; title { (TITLE) } }
            body style="margin: 2em; font-family: system-ui" {
                h1 { (TITLE) }
                pre style="white-space: pre-wrap" { (failure.plain()) }
            }
        }
    };
    let path = std::env::temp_dir().join(format!("buckler-error-{}.html", token::random_code(8)));
    File::create_new(&path)?.write_all(page.into_string().as_bytes())?;
    open::that_detached(path)
}
