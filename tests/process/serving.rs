//! The served pages, over real connections, when things go wrong.

use std::net::TcpStream;
use std::thread;

use serde_json::{Value, json};

use crate::phone::{Phone, attribute};
use crate::sandbox::{CAMPAIGN, Conversation, Sandbox, assert_has, assert_lacks};

const SCENE: [&str; 5] = [
    "rules brands-hill",
    "add regiment 50th side British",
    "add regiment 52nd side British",
    "add regiment Stark side American",
    "add regiment Reed side American",
];

struct Club {
    prompt: Conversation,
    joining: Phone,
    sandbox: Sandbox,
}

impl Club {
    fn new() -> Self {
        let sandbox = Sandbox::after(&SCENE);
        let mut prompt = sandbox.converse();
        let joining = Phone::at(&prompt.ask("serve on 127.0.0.1 port 0"));
        Self { prompt, joining, sandbox }
    }

    fn seat(&mut self, seat: &str) -> Phone {
        Phone::at(&self.prompt.ask(&format!("seat {seat}")))
    }

    fn trusted(&mut self, side: &str) -> Phone {
        self.prompt.ask(&format!("trust {side}"));
        self.seat(side)
    }

    /// How many entries have been made since it was set up.
    fn played(&self) -> usize {
        self.sandbox.journal_text().lines().count() - SCENE.len()
    }
}

fn volley(firer: &str, target: &str, dice: &str) -> Value {
    let side = |name: &str| if name.starts_with('5') { "British" } else { "American" };
    let fields = [("firer", firer), ("target", target)]
        .map(|(key, name)| (key, format!("@regiment/{}/{name}", side(name))));
    json!({ "play": { "draft": { "set": "brands-hill", "verb": "volley", "fields": fields }, "dice": dice } })
}

fn next() -> Value {
    json!({ "play": { "draft": { "set": "brands-hill", "verb": "next" }, "dice": null } })
}

#[test]
fn nothing_listens_or_is_stored_until_serve_and_nothing_listens_after_it() {
    let sandbox = Sandbox::after(&SCENE);
    let mut prompt = sandbox.converse();
    assert_eq!(prompt.ask("seat screen")["ok"], false);
    assert!(!sandbox.path("seats.json").exists());
    let joining = Phone::at(&prompt.ask("serve on 127.0.0.1 port 0"));
    assert_eq!((joining.key.len(), joining.page().status), (32, 200));
    assert_lacks(&sandbox.journal_text(), &joining.key);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            sandbox.path("seats.json").metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
    let mut events = joining.events();
    assert_has(&events.next(), "British");
    assert_eq!(prompt.ask("serve stop")["ok"], true);
    assert_eq!(events.next(), "");
}

#[test]
fn a_player_waits_with_nothing_to_see_until_he_is_admitted() {
    let mut club = Club::new();
    let asking =
        club.joining.prepare(json!({ "join": { "side": "@side//British", "name": "Ann" } }));
    let [first, again] = [(); 2].map(|()| club.joining.post("tap", &asking).body);
    assert_eq!(first, again);
    let own: Value = serde_json::from_str(&first).unwrap();
    let ann = Phone { key: own["go"].as_str().unwrap()[1..].into(), ..club.joining.clone() };
    let mut events = ann.events();
    for shown in [events.next(), ann.page().body, club.joining.page().body, ann.get("/").body] {
        assert_lacks(&shown, "50th");
    }
    assert_eq!(ann.tap(volley("50th", "Stark", "tool")).status, 409);
    assert_eq!(ann.post("panel", "\"rules\"").status, 403);
    assert_eq!(club.prompt.ask("seats")["result"]["seats"][0]["name"], "Ann");
    club.prompt.ask("admit 1");
    assert_has(&events.next(), "50th");
    assert_has(&club.prompt.finish(), "Ann asks to join as British");
}

#[test]
fn the_waiting_list_is_bounded() {
    let club = Club::new();
    let statuses = Vec::from_iter(
        (0..22).map(|_| club.joining.tap(json!({ "join": { "side": null } })).status),
    );
    assert_eq!(statuses, [&[200; 20][..], &[409; 2]].concat());
}

#[test]
fn taps_at_the_same_moment_are_all_played_and_a_repeated_one_only_once() {
    let mut club = Club::new();
    let [british, american] = ["British", "American"].map(|side| club.trusted(side));
    let [one, other] =
        [(&british, volley("50th", "Stark", "tool")), (&american, volley("Reed", "52nd", "tool"))]
            .map(|(phone, deed)| (phone, phone.prepare(deed)));
    thread::scope(|scope| {
        for (phone, tap) in [&one, &other, &one, &other, &one] {
            scope.spawn(move || assert_eq!(phone.post("tap", tap).status, 200));
        }
    });
    assert_eq!(club.played(), 2);
}

#[test]
fn a_stale_next_undo_or_acceptance_is_refused() {
    let mut club = Club::new();
    let (referee, british) = (club.seat("referee"), club.seat("British"));
    british.tap(volley("50th", "Stark", "tool"));
    let deeds = [next(), next(), json!({ "line": "undo" }), json!({ "line": "accept 1" })];
    let responses = deeds.map(|deed| referee.prepare(deed)).map(|tap| referee.post("tap", &tap));
    assert_eq!(responses.each_ref().map(|response| response.status), [200, 409, 409, 409]);
    assert_has(&responses[1].body, "has moved on");
    assert_eq!(club.played(), 1);
    assert_eq!(referee.tap(json!({ "line": "accept 1" })).status, 200);
}

#[test]
fn a_page_that_has_slept_is_sent_everything_and_then_heartbeats() {
    let mut club = Club::new();
    let screen = club.seat("screen");
    drop(screen.events());
    club.prompt.ask("add regiment Warren side American");
    let mut events = screen.events();
    let board = events.next();
    assert!(board.contains("Warren") && board.contains("50th"));
    assert_has(&events.block(), "event: beat");
}

#[test]
fn a_secret_sends_another_seat_no_event_and_other_terminals_changes_arrive() {
    let mut club = Club::new();
    let [screen, british, american] = ["screen", "British", "American"].map(|seat| club.seat(seat));
    let [mut on_screen, mut on_british, mut on_american] =
        [&screen, &british, &american].map(Phone::events);
    for events in [&mut on_screen, &mut on_british, &mut on_american] {
        assert_has(&events.next(), "50th");
    }
    let before = [screen.page().body, british.page().body];
    club.prompt.ask("secret add regiment Warren side American");
    assert_has(&on_american.next(), "Warren");
    assert_eq!([screen.page().body, british.page().body], before);
    club.sandbox.play("note The tide has turned").done();
    for events in [&mut on_screen, &mut on_british] {
        assert_has(&events.next(), "The tide has turned");
    }
}

#[test]
fn after_a_kill_the_same_phones_go_on_and_nothing_is_lost_or_played_twice() {
    let mut club = Club::new();
    let (british, american) = (club.trusted("British"), club.seat("American"));
    let played = british.prepare(volley("50th", "Stark", "tool"));
    british.post("tap", &played);
    british.tap(volley("52nd", "Reed", "hand"));
    american.tap(volley("Stark", "50th", "tool"));
    club.prompt.kill();

    club.prompt = club.sandbox.converse();
    // Another test may have been given its port meanwhile.
    let host = Phone::at(&club.prompt.ask("serve on 127.0.0.1")).host;
    let british = Phone { host, ..british };
    assert_has(&british.post("tap", &played).body, "done already");
    let of = attribute(&british.page().body, "data-of").unwrap();
    assert_eq!(
        british.tap(json!({ "throw": { "of": of, "step": 0, "dice": "3 hits" } })).status,
        200
    );
    assert_eq!(club.prompt.ask("show Reed")["result"]["casualties"], 3);
    assert_eq!(club.prompt.ask("accept 2")["ok"], true);
    assert_eq!(club.played(), 3);
}

#[test]
fn a_client_that_never_reads_holds_up_nobody() {
    let mut club = Club::new();
    let screen = club.seat("screen");
    let deaf: Vec<TcpStream> = (0..20)
        .map(|_| {
            screen.connect(&format!(
                "GET /{}/events HTTP/1.1\r\nHost: {}\r\n\r\n",
                screen.key, screen.host
            ))
        })
        .collect();
    let half_sent = screen.connect("GET / HTTP/1.1\r\nHo");
    // Far more than a connection's buffers hold.
    for number in 0..60 {
        assert_eq!(
            club.prompt.ask(&format!("note {number} {}", "cannon ".repeat(8000)))["ok"],
            true
        );
    }
    let mut events = screen.events();
    events.next();
    club.prompt.ask("note The last word");
    assert_has(&events.next(), "The last word");
    drop((deaf, half_sent));
}

#[test]
fn a_wrong_or_revoked_key_opens_nothing() {
    let mut club = Club::new();
    let (british, referee) = (club.trusted("British"), club.seat("referee"));
    let (mut events, tap) = (british.events(), british.prepare(volley("50th", "Stark", "tool")));
    events.next();
    club.prompt.ask("dismiss British");
    club.prompt.ask("dismiss referee");
    assert_has(&events.next(), "event: gone");
    let near_miss = Phone { key: club.seat("screen").key[1..].into(), ..british.clone() };
    for phone in [british, referee, near_miss] {
        for response in
            [phone.page(), phone.get(&format!("/{}/events", phone.key)), phone.post("tap", &tap)]
        {
            assert_eq!(response.status, 403);
            assert_lacks(&response.body, "50th");
        }
    }
    assert_eq!((club.played(), club.seat("referee").page().status), (0, 200));
}

#[test]
fn a_strange_host_or_origin_is_refused() {
    let mut club = Club::new();
    let referee = club.seat("referee");
    let (host, path) = (&referee.host, format!("/{}", referee.key));
    for strange in ["club.example", "127.0.0.1.club.example", "localhost@club.example", ""] {
        assert_eq!(referee.send("GET", &path, &format!("Host: {strange}\r\n"), "").status, 403);
    }
    assert_eq!(referee.send("GET", &path, "Host: localhost:1775\r\n", "").status, 200);
    for origin in [
        "",
        "Origin: null\r\n",
        "Origin: http://club.example\r\n",
        "Origin: http://127.0.0.1:1\r\n",
    ] {
        let headers = format!("Host: {host}\r\n{origin}");
        assert_eq!(
            referee.send("POST", &format!("{path}/tap"), &headers, &referee.prepare(next())).status,
            403
        );
    }
    assert_has(&referee.page().head, "default-src 'none'");
    assert_eq!(club.played(), 0);
}

#[test]
fn a_side_cannot_act_for_the_enemy() {
    let mut club = Club::new();
    let response = club.trusted("British").tap(volley("Stark", "50th", "tool"));
    assert_eq!((response.status, club.played()), (409, 0));
    assert_has(&response.body, "Stark is not yours");
}

#[test]
fn oversized_garbled_and_endless_requests_get_a_clear_refusal() {
    let mut club = Club::new();
    let referee = club.seat("referee");
    let long = referee.prepare(json!({ "line": format!("note {}", "x".repeat(33_000)) }));
    let oversized = referee.post("tap", &long);
    assert_eq!((oversized.status, oversized.body.contains("32 KiB")), (413, true));
    for garbled in ["", "{", "[]", r#"{"id": "<b>", "deed": {"line": "next"}}"#] {
        assert_eq!(referee.post("tap", garbled).status, 400);
    }
    assert!((0..20_000).any(|_| referee.get("/icon.svg").status == 429));
    assert_eq!(club.played(), 0);
    assert_eq!(club.prompt.ask("next")["ok"], true);
}

#[test]
fn names_full_of_markup_stay_text() {
    let mut club = Club::new();
    let name = "<img src=x onerror='a()'>&";
    club.prompt.ask(&format!("add regiment \"{name}\" side \"<i>Ours</i>\""));
    club.prompt.ask("note <script>a()</script> `<u>`");
    club.joining.tap(json!({ "join": { "side": null, "name": "<u>\u{1b}[2JAnn" } }));
    let [screen, referee, side] =
        ["screen", "referee", "\"<i>Ours</i>\""].map(|seat| club.seat(seat));
    side.tap(json!({ "write": "<script>a()</script>" }));
    let handle = format!("@regiment/<i>Ours</i>/{name}");
    let sheet = side.post("panel", &json!({ "thing": handle }).to_string()).body;
    let form = json!({ "form": { "set": "brands-hill", "verb": "volley", "fields": [["firer", handle]] } });
    let form = side.post("panel", &form.to_string()).body;
    for html in [screen.page().body, referee.page().body, side.page().body, sheet, form] {
        assert_has(&html, "img src=x");
        ["<img", "<i>Ours", "<u>", "<script>a", "\u{1b}"]
            .iter()
            .for_each(|markup| assert_lacks(&html, markup));
    }
    assert_lacks(&club.prompt.finish(), "\u{1b}");
}

#[test]
fn given_as_a_command_it_goes_on_to_read_lines() {
    let sandbox = Sandbox::after(&SCENE);
    let arguments = ["-c", CAMPAIGN, "--json", "serve", "on", "127.0.0.1", "port", "0"];
    let answers = sandbox.script(&arguments, "seat screen").done().json_lines();
    assert_eq!(Phone::at(&answers[0]).host, Phone::at(&answers[1]).host);
}
