use std::io::{ErrorKind, IsTerminal};
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use qrcode::render::unicode::Dense1x2;
use tokio::net::TcpListener;

use super::data::Data;
use super::opened::Files;
use super::output::{self, BOLD, DIM, paint};
use super::{Failure, Globals, desktop, examples, stop};
use crate::store::token::Token;
use crate::store::{Folder, StoreError};
use crate::web::{self, App, Defaults, Network, PublicUrl};

const USUAL_PORT: u16 = 4747;
const PORTS_TO_TRY: u16 = 20;

/// Start the table: the GM's screen in a browser, and the players on their phones (the default)
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler",
    "buckler serve ambush.toml",
    "buckler serve --bind 127.0.0.1 --public-url https://table.example.org",
]))]
pub struct Args {
    /// Fight files, exports, stat blocks or character sheets to open. The same fight file goes back to the same table
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Start the fight file at a new table, even if it has been opened before
    #[arg(long, requires = "files")]
    fresh: bool,
    #[command(flatten)]
    data: Data,
    /// The address to listen on; 127.0.0.1 keeps other devices out
    #[arg(long, value_name = "ADDR", default_value_t = Ipv4Addr::UNSPECIFIED.into())]
    bind: IpAddr,
    /// The port to listen on; 0 picks a free one [default: 4747, or the next that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Also answer to this host name
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Where players reach this server through a proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[arg(skip)]
    is_double_click: bool,
}

impl Args {
    /// With no word of how to serve, any Buckler will do, and there may be no terminal. Says if there is a screen to use.
    pub fn take_as_double_click(&mut self) -> bool {
        let is_usual = self.bind.is_unspecified() && self.port.is_none();
        self.is_double_click = is_usual && self.allow_host.is_empty() && self.public_url.is_none();
        self.is_double_click && !self.no_open && desktop::has_a_screen()
    }

    fn show(&self, link: &str) {
        if !self.no_open && desktop::has_a_screen() && (self.is_double_click || std::io::stdout().is_terminal()) {
            // The link is printed too, so a missing browser costs nothing.
            let _ = open::that_detached(link);
        }
    }
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    if globals.dice.is_some() {
        return Err(Failure::new("`serve` takes no --dice").help("players enter their real dice on the page"));
    }
    if globals.output.is_some() {
        return Err(Failure::new("`serve` takes no --output").help("`buckler export` writes a table to a file"));
    }
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).with_ansi(false).init();
    // Each phone holds a connection open, and some systems start a program with room for only 256.
    let _ = rlimit::increase_nofile_limit(16_384);
    tokio::runtime::Runtime::new()?.block_on(serve(args, globals))
}

async fn serve(args: Args, globals: &Globals) -> Result<(), Failure> {
    let folder = args.data.folder()?;
    let defaults = Defaults { rules: globals.rules, edition: globals.edition, seed: globals.seed };
    let store = match folder.open_exclusive() {
        Err(held @ StoreError::Held { .. }) if args.is_double_click => {
            let origin = desktop::running_on(&folder).ok_or(held)?;
            return go_to_running(&origin, &args, defaults, globals);
        }
        opened => opened?,
    };
    let host_token = folder.host_token()?;
    let files = Files::read(&args.files, &store, globals)?;
    let listener = listen(args.bind, args.port).await?;
    let landing = files.open(&store, defaults, args.fresh)?;
    let network = Network::new(listener.local_addr()?, args.allow_host.clone(), args.public_url.clone());
    let app = App::new(store, &host_token, network, defaults);
    if let Some(table) = &landing.table {
        app.lobby.lead_to(table);
    }

    let asked_to_stop = stop::requested()?;
    web::serve(app.clone(), listener);
    // A full disk is no reason not to serve.
    let _ = folder.note_address(&app.network.own_origin());
    let link = gm_link(&app.network.own_origin(), &landing.path, &host_token);
    if globals.json {
        output::json(
            &serde_json::json!({ "url": app.network.own_origin(), "host_token": host_token.reveal(), "gm_link": link }),
        )?;
    } else {
        greet(&app, &link, &folder);
        args.show(&link);
    }
    tokio::select! { () = asked_to_stop => {}, () = app.quit.notified() => {} }
    app.network.remote.stop();
    folder.forget_serving();
    Ok(app.store.close()?)
}

/// Opens the files in the Buckler at `origin`, and shows its page.
fn go_to_running(origin: &str, args: &Args, defaults: Defaults, globals: &Globals) -> Result<(), Failure> {
    let folder = args.data.folder()?;
    let store = folder.open_shared()?;
    let landing = Files::read(&args.files, &store, globals)?.open(&store, defaults, args.fresh)?;
    let link = gm_link(origin, &landing.path, &folder.host_token()?);
    output::say(format!("{}\n\n  GM       {link}", paint(BOLD, "Buckler is already running.")));
    args.show(&link);
    Ok(())
}

fn gm_link(origin: &str, path: &str, host_token: &Token) -> String {
    format!("{origin}{path}{}key={}", if path.contains('?') { '&' } else { '?' }, host_token.reveal())
}

/// A busy port gets the next free one, unless it was asked for.
async fn listen(address: IpAddr, asked: Option<u16>) -> Result<TcpListener, Failure> {
    let ports = asked.map_or_else(|| (USUAL_PORT..USUAL_PORT + PORTS_TO_TRY).chain([0]).collect(), |port| vec![port]);
    first_free(address, &ports).await.map_err(|error| match (error.kind(), asked) {
        (ErrorKind::AddrInUse, Some(port)) => {
            Failure::new(format!("port {port} is in use")).help("choose another, or leave --port out to get a free one")
        }
        (ErrorKind::AddrNotAvailable, _) => Failure::new(format!("this machine has no address {address}"))
            .help("leave --bind out to listen on all of its addresses"),
        _ => Failure::new(format!("could not listen on {address}: {error}")).help("try another --port"),
    })
}

async fn first_free(address: IpAddr, ports: &[u16]) -> std::io::Result<TcpListener> {
    let mut outcome = Err(ErrorKind::AddrInUse.into());
    for &port in ports {
        outcome = Network::listen(address, port).await;
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

fn greet(app: &App, link: &str, folder: &Folder) {
    output::say(format!("{}\n\n  GM       {link}", paint(BOLD, "Buckler is ready.")));
    match app.network.addresses().first() {
        Some(address) => {
            let invitation = format!("{}{}", address.origin, app.lobby.path());
            output::say(format!("  Players  {invitation}\n"));
            output::say(qr_code(&invitation));
        }
        None => output::say("  Players  Phones cannot reach this address. The GM's screen can answer for everyone."),
    }
    let saved = output::safe(&folder.path().to_string_lossy());
    output::say(paint(
        DIM,
        format!(
            "\nKeep the GM's link to yourself. Everything is saved in {saved}. Quit on the first page, or press Ctrl-C."
        ),
    ));
}

/// White on black whatever the terminal's own colours, since not every camera reads an inverted code.
fn qr_code(link: &str) -> String {
    let Ok(code) = qrcode::QrCode::with_error_correction_level(link, qrcode::EcLevel::L) else { return String::new() };
    let picture = code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let ink = anstyle::AnsiColor::BrightWhite.on(anstyle::AnsiColor::Black);
    picture.lines().map(|line| format!("  {}", paint(ink, line))).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_busy_port_is_passed_over_unless_it_was_asked_for() {
        let loopback = Ipv4Addr::LOCALHOST.into();
        let holder = listen(loopback, Some(0)).await.unwrap();
        let busy = holder.local_addr().unwrap().port();
        assert_ne!(first_free(loopback, &[busy, 0]).await.unwrap().local_addr().unwrap().port(), busy);
        assert!(format!("{:?}", listen(loopback, Some(busy)).await.unwrap_err()).contains("is in use"));
    }
}
