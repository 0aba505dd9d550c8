//! A real `buckler serve` on the loopback address, and a client for it.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request, Response};

pub fn buckler() -> Command {
    Command::new(env!("CARGO_BIN_EXE_buckler"))
}

/// Ana and Bo, against two orcs.
pub fn small_fight() -> Value {
    let axe = json!({ "name": "Greataxe", "bonus": 5, "damage": "1d12+3[slashing]" });
    json!({
        "title": "The ford",
        "settings": { "monster_damage": "average" },
        "heroes": [{ "name": "Ana", "ac": 15, "hp": 30 }, { "name": "Bo", "ac": 15, "hp": 30 }],
        "monsters": [{ "name": "Orc", "count": 2, "ac": 13, "hp": 15, "attacks": [axe] }],
    })
}

pub struct Server {
    pub url: String,
    pub host_token: String,
    pub data: TempDir,
    process: Child,
    agent: ureq::Agent,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {}", self.text))
    }

    /// The JSON of a success.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!(self.status < 300, "{}: {}", self.status, self.text);
        if self.text.is_empty() { Value::Null } else { self.json() }
    }

    /// The message of a refusal.
    #[track_caller]
    pub fn refusal(&self) -> String {
        assert!((400..500).contains(&self.status), "{}: {}", self.status, self.text);
        self.json()["error"]["message"].as_str().unwrap().to_owned()
    }
}

impl Server {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    pub fn start_with(args: &[&str]) -> Self {
        Self::start_by(buckler(), args)
    }

    pub fn start_by(command: Command, args: &[&str]) -> Self {
        let data = TempDir::new().unwrap();
        let (process, url, host_token) = spawn(command, &data, args);
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
        let agent = config.timeout_global(Some(Duration::from_secs(120))).build().into();
        Self { url, host_token, data, process, agent }
    }

    /// Kills it without warning, and starts it again on the same data.
    pub fn restart(&mut self, args: &[&str]) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
        (self.process, self.url, self.host_token) = spawn(buckler(), &self.data, args);
    }

    /// Sends it a signal, such as `HUP`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for it to end, and says whether it did so in good order.
    pub fn ends_well(&mut self) -> bool {
        let ended = std::iter::repeat_with(|| {
            std::thread::sleep(Duration::from_millis(20));
            self.process.try_wait().unwrap()
        });
        ended.take(3000).flatten().next().is_some_and(|status| status.success())
    }

    /// `route` is a method and a path, such as `GET /api/tables`.
    pub fn open(&self, route: &str, headers: &[(&str, &str)], body: &[u8]) -> Response<ureq::Body> {
        let (method, path) = route.split_once(' ').unwrap();
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let sent = if method == "GET" {
            self.agent.run(request.body(()).unwrap())
        } else {
            self.agent.run(request.body(body).unwrap())
        };
        sent.unwrap()
    }

    pub fn request(&self, route: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Reply {
        let (head, mut body) = self.open(route, headers, body.as_ref()).into_parts();
        Reply { status: head.status.as_u16(), headers: head.headers, text: body.read_to_string().unwrap() }
    }

    pub fn call(&self, route: &str, token: &str, body: Value) -> Reply {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.request(route, &[("Authorization", &format!("Bearer {token}"))], body)
    }

    pub fn table(&self, fight: Value) -> Table {
        let made = self.call("POST /api/tables", &self.host_token, fight).ok();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let mut tokens: HashMap<_, _> =
            made["seats"].as_object().unwrap().iter().map(|(k, v)| (k.clone(), text(v))).collect();
        tokens.insert(GM.to_owned(), text(&made["gm_token"]));
        Table { id: text(&made["id"]), tokens }
    }
}

fn spawn(mut command: Command, data: &TempDir, args: &[&str]) -> (Child, String, String) {
    command.args(["serve", "--json", "--bind", "127.0.0.1", "--port", "0", "--data"]).arg(data.path()).args(args);
    let mut process = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(process.stdout.take().unwrap()).lines().next().expect("the server ended").unwrap();
    let ready: HashMap<String, String> = serde_json::from_str(&line).unwrap();
    (process, ready["url"].clone(), ready["host_token"].clone())
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Stands where a hero's name would, for the GM.
pub const GM: &str = "the GM";

/// A table's id and tokens. It outlives a restart of its server.
pub struct Table {
    pub id: String,
    /// By hero's name, and [`GM`].
    pub tokens: HashMap<String, String>,
}

impl Table {
    /// `route` is a method and what follows the table's path, such as `GET /seats`.
    pub fn call(&self, server: &Server, who: &str, route: &str, body: Value) -> Reply {
        let (method, rest) = route.split_once(' ').unwrap_or((route, ""));
        server.call(&format!("{method} /api/tables/{}{rest}", self.id), &self.tokens[who], body)
    }

    pub fn view(&self, server: &Server, who: &str) -> Value {
        self.call(server, who, "GET", Value::Null).ok()
    }

    /// A combatant, as the GM sees them.
    pub fn who(&self, server: &Server, name: &str) -> Value {
        self.view(server, GM)["combatants"].as_array().unwrap().iter().find(|who| who["name"] == name).unwrap().clone()
    }

    pub fn send(&self, server: &Server, who: &str, command: Value) -> Reply {
        self.call(server, who, "POST /commands", command)
    }

    /// A command that deals this much damage to the combatant with this name.
    pub fn damage(&self, server: &Server, name: &str, amount: u32) -> Value {
        json!({ "type": "damage", "target": self.who(server, name)["id"], "amount": amount.to_string() })
    }

    /// The views that are streamed to `who`, until the stream ends.
    pub fn views(&self, server: &Server, who: &str) -> impl Iterator<Item = Value> + use<> {
        let bearer = format!("Bearer {}", self.tokens[who]);
        let stream = server.open(&format!("GET /api/tables/{}/stream", self.id), &[("Authorization", &bearer)], &[]);
        assert_eq!(stream.status(), 200);
        let mut lines = BufReader::new(stream.into_body().into_reader()).lines().map(Result::unwrap);
        std::iter::from_fn(move || {
            lines.find(|line| line == "event: view")?;
            Some(serde_json::from_str(lines.next()?.strip_prefix("data: ")?).unwrap())
        })
    }
}
