use std::io::{ErrorKind, IsTerminal};
use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};

use qrcode::render::unicode::Dense1x2;
use tokio::net::TcpListener;

use super::data::Data;
use super::output::{self, BOLD, DIM, paint};
use super::{Failure, Globals, examples, fight_file, stop};
use crate::store::Folder;
use crate::store::token::Secret;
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
    /// A fight file to open. The same file goes back to the same table
    fight: Option<PathBuf>,
    /// Start the fight file at a new table, even if it has been opened before
    #[arg(long, requires = "fight")]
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
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    if globals.dice.is_some() {
        return Err(Failure::new("`serve` takes no --dice").help("players enter their real dice on the page"));
    }
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).with_ansi(false).init();
    // Each phone holds a connection open, and some systems start a program with room for only 256.
    let _ = rlimit::increase_nofile_limit(16_384);
    tokio::runtime::Runtime::new()?.block_on(serve(args, globals))
}

async fn serve(args: Args, globals: &Globals) -> Result<(), Failure> {
    let folder = args.data.folder()?;
    let store = folder.open_exclusive()?;
    let host_token = folder.host_token()?;
    let fight = args.fight.as_deref().map(|path| fight_file::read(path, Some(&store), globals)).transpose()?;
    let listener = listen(args.bind, args.port).await?;
    let network = Network::new(listener.local_addr()?, args.allow_host, args.public_url);
    let defaults = Defaults { rules: globals.rules, edition: globals.edition, seed: globals.seed };
    let app = App::new(store, &host_token, network, defaults);

    let mut page = "/".to_owned();
    if let Some(fight) = fight {
        let stem = args.fight.as_deref().and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
        let name = web::table_name(&fight, &stem);
        let id = match app.store.table_opened_as(&name, &serde_json::to_string(&fight.opening)?)? {
            Some(id) if !args.fresh => {
                eprintln!("Going back to {:?} as you left it; --fresh starts it anew.", output::safe(&name));
                id
            }
            _ => app.store.create(&name, fight.opening, app.new_seed(), &Secret::random())?.id,
        };
        app.lobby.lead_to(&id);
        page = format!("/t/{id}/gm");
    }

    let asked_to_stop = stop::requested()?;
    web::serve(app.clone(), listener);
    let link = format!("{}{page}?key={}", app.network.own_origin(), host_token.reveal());
    if globals.json {
        output::json(
            &serde_json::json!({ "url": app.network.own_origin(), "host_token": host_token.reveal(), "gm_link": link }),
        )?;
    } else {
        greet(&app, &link, &folder);
        if !args.no_open && has_a_screen() {
            // The link is printed too, so a missing browser costs nothing.
            let _ = open::that_detached(&link);
        }
    }
    asked_to_stop.await;
    app.network.remote.stop();
    Ok(app.store.close()?)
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
    output::say(paint(DIM, format!("\nKeep the GM's link to yourself. Everything is saved in {saved}. Ctrl-C stops.")));
}

/// White on black whatever the terminal's own colours, since not every camera reads an inverted code.
fn qr_code(link: &str) -> String {
    let Ok(code) = qrcode::QrCode::with_error_correction_level(link, qrcode::EcLevel::L) else { return String::new() };
    let picture = code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let ink = anstyle::AnsiColor::BrightWhite.on(anstyle::AnsiColor::Black);
    picture.lines().map(|line| format!("  {}", paint(ink, line))).collect::<Vec<_>>().join("\n")
}

fn has_a_screen() -> bool {
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(|name| std::env::var_os(name).is_some());
    std::io::stdout().is_terminal() && (cfg!(any(windows, target_os = "macos")) || has_display)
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
