//! No one gets in where they do not belong.

use serde_json::{Value, json};

use crate::harness::{GM, Reply, Server, Table, small_fight};

fn cookies(reply: &Reply) -> String {
    let set = reply.headers.get_all("set-cookie").iter().map(|line| line.to_str().unwrap().split(';').next().unwrap());
    set.collect::<Vec<_>>().join("; ")
}

fn link(server: &Server, table: &Table, kind: &str) -> String {
    format!("GET {}", table.call(server, GM, "GET /seats", Value::Null).ok()[kind].as_str().unwrap())
}

/// The cookies of a phone that has scanned the invitation.
fn scan(server: &Server, table: &Table) -> String {
    cookies(&server.request(&link(server, table, "invitation"), &[], ""))
}

fn claim(server: &Server, table: &Table, phone: &str, hero: &str) -> Reply {
    let choice = json!({ "hero": table.who(server, hero)["id"] }).to_string();
    server.request(&format!("POST /t/{}/join/claim", table.id), &[("Cookie", phone)], choice)
}

#[test]
fn a_token_opens_only_its_own_table_and_a_seat_nothing_of_the_gm_s() {
    let server = Server::start();
    let [table, other] = [(); 2].map(|()| server.table(small_fight()));
    for token in ["", "guess", &other.tokens[GM], &other.tokens["Ana"]] {
        assert_eq!(server.call(&format!("GET /api/tables/{}", table.id), token, Value::Null).status, 401);
    }
    let bo = format!("/seats/{}", table.who(&server, "Bo")["id"].as_str().unwrap());
    for route in ["GET /export", "GET /seats", "DELETE /seats", "POST /invitation", "PATCH", &format!("POST {bo}")] {
        assert_eq!(table.call(&server, "Ana", route, Value::Null).status, 403, "{route}");
    }
    for page in
        ["GET /gm", "POST /gm/body", "POST /gm/wake", "POST /gm/commands", "GET /export", "POST /free", "POST /delete"]
    {
        let route = page.replace(' ', &format!(" /t/{}", table.id));
        server.call(&route, &table.tokens["Ana"], json!({})).refusal();
    }
    for route in ["GET /", "GET /api/tables", "POST /api/tables", "POST /tables/new"] {
        assert_eq!(server.call(route, &table.tokens[GM], small_fight()).status, 401, "{route}");
    }
}

#[test]
fn a_claimed_seat_cannot_be_taken_with_the_invitation_until_the_gm_frees_it() {
    let server = Server::start();
    let table = server.table(small_fight());
    let [first, second] = [(); 2].map(|()| scan(&server, &table));
    let seat_page =
        |phone: &str| server.request(&format!("POST /t/{}/seat/body", table.id), &[("Cookie", phone)], "{}").status;
    claim(&server, &table, &first, "Ana").ok();
    claim(&server, &table, &first, "Ana").ok();
    assert!(claim(&server, &table, &second, "Ana").refusal().contains("already playing Ana"));
    let ana = json!({ "hero": table.who(&server, "Ana")["id"] }).to_string();
    server.request(&format!("POST /t/{}/join/leave", table.id), &[("Cookie", &second)], ana);
    assert_eq!([seat_page(&first), seat_page(&second)], [200, 401]);

    table.call(&server, GM, "DELETE /seats", Value::Null).ok();
    claim(&server, &table, &second, "Ana").ok();
    assert_eq!([seat_page(&first), seat_page(&second)], [401, 200]);
}

#[test]
fn a_token_from_the_api_claims_its_seat_when_it_is_first_used() {
    let server = Server::start();
    let table = server.table(small_fight());
    table.view(&server, "Ana");
    let phone = scan(&server, &table);
    claim(&server, &table, &phone, "Ana").refusal();
    claim(&server, &table, &phone, "Bo").ok();
    assert_eq!(table.call(&server, "Bo", "GET", Value::Null).status, 401);
}

#[test]
fn freeing_a_seat_ends_its_stream() {
    let server = Server::start();
    let table = server.table(small_fight());
    let mut views = table.views(&server, "Ana");
    views.next();
    let route = format!("DELETE /seats/{}", table.who(&server, "Ana")["id"].as_str().unwrap());
    table.call(&server, GM, &route, Value::Null).ok();
    assert_eq!(views.next(), None);
    table.view(&server, "Bo");
}

#[test]
fn a_renewed_invitation_ends_the_old_links() {
    let server = Server::start();
    let table = server.table(small_fight());
    let (old, phone) = (["invitation", "screen"].map(|kind| link(&server, &table, kind)), scan(&server, &table));
    table.call(&server, GM, "POST /invitation", Value::Null).ok();
    assert_eq!(old.map(|route| server.request(&route, &[], "").status), [401, 401]);
    claim(&server, &table, &phone, "Ana").refusal();
    claim(&server, &table, &scan(&server, &table), "Ana").ok();
}

#[test]
fn the_shared_screen_can_only_look() {
    let server = Server::start();
    let table = server.table(small_fight());
    let screen = link(&server, &table, "screen");
    let tv = cookies(&server.request(&screen, &[], ""));
    let post = |rest: &str, body: Value| {
        server.request(&format!("POST /t/{}/{rest}", table.id), &[("Cookie", &tv)], body.to_string())
    };
    assert_eq!(post("screen/body", json!({})).status, 200);
    assert_eq!(post("screen/commands", table.damage(&server, "Ana", 1)).status, 403);
    assert_eq!(post("screen/claim", json!({ "hero": table.who(&server, "Ana")["id"] })).status, 403);
    assert_eq!(server.request(&screen.replace("/s/", "/j/"), &[], "").status, 401);
}

#[test]
fn a_link_s_key_becomes_a_cookie_and_leaves_the_address() {
    let server = Server::start();
    let table = server.table(small_fight());
    let page = format!("/t/{}/gm", table.id);
    for key in [&server.host_token, &table.tokens[GM]] {
        let reply = server.request(&format!("GET {page}?key={key}&x=1"), &[], "");
        assert_eq!(reply.headers["location"], format!("{page}?x=1"));
        assert!(reply.headers["set-cookie"].to_str().unwrap().contains("HttpOnly; SameSite=Lax"));
        assert_eq!(server.request(&format!("GET {page}"), &[("Cookie", &cookies(&reply))], "").status, 200);
    }
    assert_eq!(server.request(&format!("GET {page}?key=guess"), &[], "").status, 401);
}

#[test]
fn no_token_is_stored_as_it_is() {
    let server = Server::start();
    let table = server.table(small_fight());
    let read = |name| String::from_utf8_lossy(&std::fs::read(server.data.path().join(name)).unwrap()).into_owned();
    let stored = read("buckler.sqlite") + &read("buckler.sqlite-wal");
    assert!(stored.contains(&table.id));
    assert!(!table.tokens.values().chain([&server.host_token]).any(|token| stored.contains(token)));
}

#[test]
fn another_site_s_name_or_page_is_refused() {
    let server = Server::start_with(&["--allow-host", "den.test", "--public-url", "https://table.test"]);
    let bearer = format!("Bearer {}", server.host_token);
    for (header, value, status) in [
        ("Host", "other.test", 403),
        ("Host", "den.test:4747", 201),
        ("Host", "table.test", 201),
        ("Host", "[::1]:4747", 201),
        ("Origin", "http://other.test", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
        ("Origin", "https://table.test", 201),
        ("Origin", &server.url, 201),
    ] {
        let reply = server.request(
            "POST /api/tables",
            &[("Authorization", &bearer), (header, value)],
            small_fight().to_string(),
        );
        assert_eq!(reply.status, status, "{header}: {value}");
        assert!(reply.headers["content-security-policy"].to_str().unwrap().starts_with("default-src 'self'"));
    }
}

#[test]
fn a_storm_of_guesses_is_turned_away_while_the_right_token_passes() {
    let server = Server::start();
    let table = server.table(small_fight());
    let route = format!("GET /api/tables/{}", table.id);
    let answers: Vec<_> = std::thread::scope(|scope| {
        let guess = || (0..3).map(|_| server.call(&route, "guess", Value::Null).status).collect::<Vec<_>>();
        let guessers: Vec<_> = (0..20).map(|_| scope.spawn(guess)).collect();
        while !guessers.iter().all(|guesser| guesser.is_finished()) {
            table.view(&server, "Ana");
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        guessers.into_iter().flat_map(|guesser| guesser.join().unwrap()).collect()
    });
    assert!(answers.contains(&429), "{answers:?}");
}

#[test]
fn one_seat_s_streams_are_capped_and_the_others_are_not() {
    let server = Server::start();
    let table = server.table(small_fight());
    let _held: Vec<_> = (0..32).map(|_| table.views(&server, "Ana")).collect();
    assert_eq!(table.call(&server, "Ana", "GET /stream", Value::Null).status, 429);
    assert!(table.views(&server, "Bo").next().is_some());
}

#[test]
fn a_player_may_send_less_than_the_gm() {
    let server = Server::start();
    let table = server.table(small_fight());
    let bulky = json!({ "type": "undo", "padding": " ".repeat(2 << 20) });
    assert_eq!(["Ana", GM].map(|who| table.send(&server, who, bulky.clone()).status), [413, 422]);
}

#[test]
fn names_stay_text_on_every_page() {
    let server = Server::start();
    let name = "<img src=x>\"'";
    let table = server.table(json!({ "title": name, "heroes": [{ "name": name, "ac": 10, "hp": 5 }] }));
    let of_table = |rest: &str| format!("/t/{}/{rest}", table.id);
    for (route, token) in [
        ("GET /".to_owned(), &server.host_token),
        (format!("POST {}", of_table("gm/body")), &server.host_token),
        (format!("GET {}", of_table("join")), &server.host_token),
        (format!("GET {}", of_table("screen")), &server.host_token),
        (format!("GET {}", of_table("seat")), &table.tokens[name]),
    ] {
        let page = server.call(&route, token, json!({ "invite": {} })).text;
        assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img src=x"), "{route}");
    }
}
