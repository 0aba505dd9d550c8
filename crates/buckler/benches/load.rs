//! A real server under load, on the loopback address: `cargo bench -p buckler --bench load`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

const TABLES: u32 = 200;
const SEATS: usize = 6;
const SECONDS: usize = 20;
const LONG_GAME: usize = 20_000;
const SAMPLE: usize = 1000;

fn main() {
    rlimit::increase_nofile_limit(16_384).unwrap();
    many_tables("API streams", watch_views);
    many_tables("pages", watch_page);
    long_game();
}

/// A command a second at each table, timed until the last of its seats has the result.
fn many_tables(label: &str, watch: fn(&Table, &str, &mut dyn FnMut())) {
    let data = TempDir::new().unwrap();
    let server = Server::start(&data);
    let tables: Vec<_> = (0..TABLES).map(|_| Table::new(&server)).collect();
    let start = Instant::now() + Duration::from_secs(8);
    let mut delays: Vec<_> = thread::scope(|scope| {
        let offsets = (0..TABLES).map(|place| Duration::from_secs(1) * place / TABLES);
        let play = |(table, offset)| scope.spawn(move || play_watched(table, start + offset, watch));
        let playing: Vec<_> = tables.into_iter().zip(offsets).map(play).collect();
        playing.into_iter().flat_map(|table| table.join().unwrap()).collect()
    });
    let [p50, p99, most] = percentiles(&mut delays);
    println!(
        "{TABLES} tables of {SEATS} seats, {label}: p50 {p50:.1?}, p99 {p99:.1?}, most {most:.1?}; {}",
        server.memory()
    );
}

fn play_watched(mut table: Table, start: Instant, watch: fn(&Table, &str, &mut dyn FnMut())) -> Vec<Duration> {
    let shown: Vec<_> = (0..SEATS).map(|_| Arc::new(Mutex::new(Vec::new()))).collect();
    for (token, shown) in table.seats.clone().into_iter().zip(shown.clone()) {
        let table = Table { agent: agent(), ..table.clone() };
        thread::spawn(move || watch(&table, &token, &mut || shown.lock().unwrap().push(Instant::now())));
    }
    let mut sent = Vec::new();
    for due in (0..).map(|second| start + Duration::from_secs(second)).take(SECONDS) {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        table.play();
        // Timed from when it was due, so that a slow answer cannot hide the wait of the next.
        sent.push(due);
    }
    thread::sleep(Duration::from_secs(2));
    let shown: Vec<_> = shown.iter().map(|seat| seat.lock().unwrap().clone()).collect();
    assert!(shown.iter().all(|seat| seat.last() > sent.last()), "a seat never saw the last command");
    // A seat that is a second behind skips a change. Its later ones then count as a second late, which errs against us.
    let last_to_see = |command: usize| shown.iter().map(|seat| seat[(command + 1).min(seat.len() - 1)]).max().unwrap();
    sent.into_iter().enumerate().map(|(command, sent)| last_to_see(command) - sent).collect()
}

fn watch_views(table: &Table, token: &str, shown: &mut dyn FnMut()) {
    table.events(&format!("/api/tables/{}/stream", table.id), token, "view").for_each(|()| shown());
}

/// Does as a phone's script does: waits to be woken, and fetches the page's body.
fn watch_page(table: &Table, token: &str, shown: &mut dyn FnMut()) {
    let post = |route: &str, body: &str| {
        let request = table.agent.post(format!("{}/t/{}/seat/{route}", table.url, table.id));
        let request = request.header("Accept-Encoding", "gzip").header("Authorization", format!("Bearer {token}"));
        request.send(body)?.body_mut().read_to_vec()
    };
    let mut seen = String::new();
    // It ends with the server.
    while let Ok(tag) = post("wake", &seen).map(|tag| String::from_utf8(tag).unwrap()) {
        if tag != seen {
            post("body", "{}").unwrap();
            shown();
        }
        seen = tag;
    }
}

fn long_game() {
    let data = TempDir::new().unwrap();
    let server = Server::start(&data);
    let [mut old, mut new] = [(); 2].map(|()| Table::new(&server));
    let mut stalled = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let (path, token) = (format!("/api/tables/{}/stream", old.id), &old.seats[0]);
    write!(stalled, "GET {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n").unwrap();
    for _ in 0..LONG_GAME {
        old.play();
    }
    let (mut olds, mut news): (Vec<_>, Vec<_>) = (0..SAMPLE).map(|_| (old.play(), new.play())).unzip();
    let [old_median, new_median] = [&mut olds, &mut news].map(|times| percentiles(times)[0]);
    println!(
        "a command after {LONG_GAME}, with a seat that has stopped reading: {old_median:.2?}; at a new table: {new_median:.2?} ({:.2} times)",
        old_median.div_duration_f64(new_median)
    );

    drop(server);
    let began = Instant::now();
    let server = Server::start(&data);
    let started = began.elapsed();
    old.url.clone_from(&server.url);
    old.view();
    println!(
        "then starting: {started:.0?}; opening that table: {:.0?}; {}",
        began.elapsed() - started,
        server.memory()
    );
}

fn percentiles(times: &mut [Duration]) -> [Duration; 3] {
    times.sort();
    [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100])
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).input_buffer_size(16 << 10).output_buffer_size(4 << 10).build().into()
}

struct Server {
    process: Child,
    url: String,
    token: String,
}

impl Server {
    fn start(data: &TempDir) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_buckler"));
        command.args(["serve", "--json", "--bind", "127.0.0.1", "--port", "0", "--data"]).arg(data.path());
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ready: Value = serde_json::from_str(&line).unwrap();
        Self { process, url: text(&ready["url"]), token: text(&ready["host_token"]) }
    }

    /// Its peak, where the system tells it.
    fn memory(&self) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap_or_default();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
        peak.map_or("memory unknown".to_owned(), |kilobytes| format!("{} MB at most", kilobytes / 1024))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

#[derive(Clone)]
struct Table {
    agent: ureq::Agent,
    url: String,
    id: String,
    gm: String,
    seats: Vec<String>,
    latest: Value,
    played: usize,
}

impl Table {
    fn new(server: &Server) -> Self {
        let heroes: Vec<_> =
            (1..=SEATS).map(|n| json!({ "name": format!("Hero {n}"), "ac": 15, "hp": 100_000 })).collect();
        let agent = agent();
        let request = agent
            .post(format!("{}/api/tables", server.url))
            .header("Authorization", format!("Bearer {}", server.token));
        let fight = json!({ "heroes": heroes, "monsters": [{ "from": "orc", "count": 6 }] });
        let made: Value = request.send_json(fight).unwrap().body_mut().read_json().unwrap();
        let seats = made["seats"].as_object().unwrap().values().map(text).collect();
        let (id, gm) = (text(&made["id"]), text(&made["gm_token"]));
        let table = Self { agent, url: server.url.clone(), id, gm, seats, latest: Value::Null, played: 0 };
        Self { latest: table.view(), ..table }
    }

    fn view(&self) -> Value {
        let request = self.agent.get(format!("{}/api/tables/{}", self.url, self.id));
        request.header("Authorization", format!("Bearer {}", self.gm)).call().unwrap().body_mut().read_json().unwrap()
    }

    /// Answers the waiting prompt, or else sends an attack. Returns how long the server took.
    fn play(&mut self) -> Duration {
        self.played += 1;
        let combatants = self.latest["combatants"].as_array().unwrap();
        let id = |kind| {
            let name = format!("{kind} {}", self.played / 2 % SEATS + 1);
            &combatants.iter().find(|who| who["name"] == name).unwrap()["id"]
        };
        let command = match self.latest["prompts"].get(0) {
            Some(prompt) => json!({ "type": "answer", "prompt": prompt["id"] }),
            None => json!({ "type": "attack", "attacks": [{ "attacker": id("Orc"), "target": id("Hero") }] }),
        };
        let request = self.agent.post(format!("{}/api/tables/{}/commands", self.url, self.id));
        let request =
            request.header("Authorization", format!("Bearer {}", self.gm)).header("Idempotency-Key", self.played);
        let began = Instant::now();
        let answer = request.send_json(command).unwrap().body_mut().read_to_vec().unwrap();
        let took = began.elapsed();
        self.latest = serde_json::from_slice(&answer).unwrap();
        took
    }

    /// An item for each event with this name, once its data has come.
    fn events(&self, path: &str, token: &str, name: &str) -> impl Iterator<Item = ()> + use<> {
        let request = self.agent.get(format!("{}{path}", self.url)).header("Authorization", format!("Bearer {token}"));
        let mut lines = BufReader::new(request.call().unwrap().into_body().into_reader()).lines().map_while(Result::ok);
        let wanted = format!("event: {name}");
        std::iter::from_fn(move || lines.find(|line| *line == wanted).and_then(|_| lines.next()).map(drop))
    }
}
