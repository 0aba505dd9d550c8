//! Every ordinary way of asking a server to stop.

use std::io;

/// Starts listening at once, and gives what ends at the first request to stop.
#[cfg(unix)]
pub fn requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let hangup = (!ignores_hangup()).then(SignalKind::hangup);
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::quit()].into_iter().chain(hangup);
    let mut signals = kinds.map(signal).collect::<io::Result<Vec<_>>>()?;
    Ok(async move {
        futures_util::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}

/// Whether this runs under `nohup`, and so should outlive its terminal. Safe Rust cannot ask, but a child inherits it.
#[cfg(unix)]
fn ignores_hangup() -> bool {
    std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status().is_ok_and(|status| status.success())
}

/// Starts listening at once, and gives what ends at the first request to stop.
#[cfg(windows)]
pub fn requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut c, mut pause, mut close, mut shutdown) = (ctrl_c()?, ctrl_break()?, ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! { _ = c.recv() => {}, _ = pause.recv() => {}, _ = close.recv() => {}, _ = shutdown.recv() => {} }
    })
}
