//! What comes through a tunnel, and how a page hears of changes.

use serde_json::{Value, json};

use crate::harness::{GM, Server, buckler, small_fight};

/// A server that can never find a real `cloudflared`.
fn server() -> Server {
    let mut command = buckler();
    command.env("BUCKLER_CLOUDFLARED", concat!(env!("CARGO_TARGET_TMPDIR"), "/no-such-program"));
    Server::start_by(command, &[])
}

#[test]
fn only_the_host_opens_a_way_in_and_it_admits_one_name_until_it_is_closed() {
    let mut server = server();
    let table = server.table(small_fight());
    let address = json!({ "address": " Den.Example.test/ " });
    for route in ["POST /remote/start", "POST /remote/address", "POST /remote/stop"] {
        for token in ["", &table.tokens[GM], &table.tokens["Ana"]] {
            assert_eq!(server.call(route, token, address.clone()).status, 401, "{route}");
        }
    }
    let statuses = |server: &Server| {
        [("Host", "den.example.test"), ("Origin", "https://den.example.test"), ("Host", "other.example.test")]
            .map(|header| server.request("GET /odds", &[header], "").status)
    };
    assert_eq!(statuses(&server), [403; 3]);
    server.call("POST /remote/address", &server.host_token, address.clone()).ok();
    assert_eq!(statuses(&server), [200, 200, 403]);
    server.call("POST /remote/stop", &server.host_token, Value::Null).ok();
    assert_eq!(statuses(&server), [403; 3]);
    server.call("POST /remote/address", &server.host_token, address).ok();
    server.restart(&[]);
    assert_eq!(statuses(&server), [403; 3]);
}

#[test]
fn the_loopback_address_earns_no_trust_whatever_a_request_says_of_itself() {
    let server = server();
    let table = server.table(small_fight());
    let local = [("Host", "localhost"), ("X-Forwarded-For", "127.0.0.1")];
    for route in ["GET /", "GET /api/tables", "GET /simulate", "POST /backups/new", &format!("GET /t/{}/gm", table.id)]
    {
        let status = server.request(route, &local, "").status;
        assert_eq!(status, 401, "{route}");
    }
}

#[test]
fn a_refusal_that_leaves_a_body_unread_says_that_its_connection_ends() {
    let reply = server().request("POST /tables/new", &[], "{}");
    assert_eq!((reply.status, reply.headers["connection"].to_str().unwrap()), (401, "close"));
}

#[test]
fn a_stranger_s_requests_do_not_make_the_server_forget_a_post_s_key() {
    let server = server();
    let bearer = format!("Bearer {}", server.host_token);
    let make = || {
        let headers = [("Authorization", bearer.as_str()), ("Idempotency-Key", "once")];
        server.request("POST /tables/new", &headers, small_fight().to_string()).ok()
    };
    let first = make();
    for key in 0..70 {
        for route in ["POST /runs/none/stop", "GET /odds?q=dice"] {
            server.request(route, &[("Idempotency-Key", &format!("{route} {key}"))], "");
        }
    }
    assert_eq!(make(), first);
}

#[test]
fn a_page_is_woken_by_what_it_can_see_and_not_by_a_secret() {
    let server = server();
    let mut fight = small_fight();
    fight["monsters"][0]["hidden"] = json!(true);
    let table = server.table(fight);
    let (route, bearer) = (format!("POST /t/{}/seat/wake", table.id), format!("Bearer {}", table.tokens["Ana"]));
    let wake = |seen: &str| server.request(&route, &[("Authorization", &bearer)], seen).text;
    let before = wake("");
    table.send(&server, GM, table.damage(&server, "Orc 1", 1)).ok();
    assert_eq!(wake(""), before);
    std::thread::scope(|scope| {
        let held = scope.spawn(|| std::iter::repeat_with(|| wake(&before)).take(3).find(|tag| *tag != before));
        table.send(&server, GM, table.damage(&server, "Ana", 1)).ok();
        assert_eq!(held.join().unwrap(), Some(wake("")));
    });
}
