//! The teacher's key, and what a stranger gets without it.

use std::fs;

use crate::class::{board, student};
use crate::corrections::post;
use crate::side_games::flush;
use crate::support::{
    Client, Folder, Server, WEB, assert_has, eventually, failure, output, scrape, scrape_with, top,
};

/// Cassie's hints, chances and found in her own games and in side games, and their two sums.
const MARKS: [&str; 8] = ["88101", "88202", "88303", "88404", "88505", "88606", "176707", "176909"];
const WITH_MARKS: [&str; 3] = ["/marks.json", "/marks.csv", "/term.csv"];
const QUERIES: [&str; 6] = [
    "",
    "class=7b",
    "class=7b&lesson=all",
    "class=7b&lesson=left-out",
    "class=7b&view=everyone&lessons=all",
    "variant=classic",
];

/// With Cassie in a lesson of class 7B that is in progress.
fn with_a_student() -> (Folder, Server) {
    let folder = Folder::new();
    let mut server = folder.server(&[]);
    let mut cassie = student(&server, "7b", "cassie");
    for line in ["/resign", "/practice 7", "3", "/quit"] {
        cassie.answer(line);
    }
    server.stop();
    let marks = "UPDATE own_figures SET hints = 88101, chances = 88202, found = 88303;
        UPDATE side_figures SET hints = 88404, chances = 88505, found = 88606";
    folder.database().execute_batch(marks).unwrap();
    let server = folder.server(&[WEB, "--metrics-listen=127.0.0.1:0"]);
    (folder, server)
}

fn get(server: &Server, path: &str, key: &str) -> String {
    scrape_with(server.web_address(), path, &format!("Nimatron-Key: {key}\r\n"))
}

/// Whole numbers are compared, since a time or a hash may have the same digits in it.
fn has_marks(reply: &str) -> bool {
    let mut words = reply.split(|c: char| !c.is_alphanumeric());
    words.any(|word| MARKS.contains(&word) || word == "percent")
}

/// Nor does any route list the classes, or change an entry.
fn assert_no_route_has_marks(server: &Server, key: &str) {
    let classes = get(server, "/classes.json", key);
    assert!(classes.starts_with("HTTP/1.1 403") && !classes.contains("7B"), "{classes}");
    for change in ["name=cassie&rename=bo", "move_to=8c", "leave_out=", "name=nobody&put_back="] {
        assert_has(&post(server, key, &format!("class=7b&{change}")), "HTTP/1.1 403");
    }
    let others = ["/", "/board", "/board/", "/board.json", "/qr.svg", "/icon.svg", "/ws", "/marks"];
    for path in WITH_MARKS.iter().chain(&others) {
        for query in QUERIES {
            let path_and_query = format!("{path}?{query}");
            for reply in
                [get(server, &path_and_query, key), scrape(server.web_address(), &path_and_query)]
            {
                assert!(!has_marks(&reply), "{path_and_query}: {reply}");
                assert!(
                    !WITH_MARKS.contains(path) || !reply.starts_with("HTTP/1.1 200"),
                    "{reply}"
                );
            }
        }
    }
}

#[test]
fn no_route_gives_marks_with_no_key_a_wrong_key_or_a_replaced_key() {
    let (folder, mut server) = with_a_student();
    let wrong = "K7M2Q-9XD4T-3R8V5-H2W6X";
    // No key has been made yet.
    for key in ["", "00000-00000-00000-00000", wrong] {
        assert_no_route_has_marks(&server, key);
    }

    let key = folder.key();
    for path in WITH_MARKS {
        let reply = get(&server, &format!("{path}?class=7b"), &key);
        assert!(has_marks(&reply) && reply.contains("cache-control: no-store"), "{reply}");
        assert!(!has_marks(&scrape(server.web_address(), &format!("{path}?class=7b&key={key}"))));
    }
    for nearly in [wrong, &key[..11], &key[..22], &format!("{}{}", &key[..12], &wrong[12..]), "é"]
    {
        assert_no_route_has_marks(&server, nearly);
    }

    let new_key = output(&mut folder.command(&["key", "--new"]), b"");
    assert_no_route_has_marks(&server, &key);
    assert_has(&get(&server, "/marks.json?class=7b", &key), "HTTP/1.1 403");
    let marks = get(&server, "/marks.json?class=7b", new_key.trim());
    assert!(has_marks(&marks) && marks.contains("Cassie"), "{marks}");
    assert_has(&get(&server, "/marks.json?class=7b", &key), "--state-dir");
    assert_has(&scrape(server.web_address(), "/board.json?class=7b"), "cache-control: no-store");

    assert!(!has_marks(&scrape(server.metrics_address(), "/metrics")));
    server.stop();
    assert!(server.logged("corrected").is_empty());
    let log = serde_json::to_string(&server.log).unwrap();
    assert!(!has_marks(&log) && !log.contains(&key[..11]) && !log.contains(&new_key[..11]));
}

#[test]
fn no_command_gives_marks_to_a_stranger_or_a_classmate_of_the_same_name() {
    let (folder, server) = with_a_student();
    let key = folder.key();
    let help = server.visit().answer("/help");
    let commands = help.split_whitespace().filter(|word| word.starts_with('/') && *word != "/quit");
    let commands: Vec<_> = commands.collect();
    assert!(commands.contains(&"/recent") && commands.contains(&"/review"));

    let on_the_page = || {
        let protocol = [("Sec-WebSocket-Protocol", "nimatron.page")];
        let mut client = Client::connect_web(server.web_address(), "/ws", &protocol).unwrap();
        client.until(&["}", "}\n"]);
        client
    };
    for first_lines in [&[][..], &["/class 7b"], &["cassie"], &["/class 7b", "cassie"]] {
        for (mut client, is_page) in [(server.visit(), false), (on_the_page(), true)] {
            for line in first_lines.iter().chain(&commands).chain([&&*key]) {
                client.send(format!("{line}\n"));
                let reply =
                    if is_page { client.until(&["}", "}\n"]) } else { client.until_prompt() };
                assert!(!has_marks(&reply) && !reply.contains(&key[..11]), "{line}: {reply}");
            }
        }
    }
}

#[test]
fn only_her_own_class_sees_a_students_run() {
    let (_folder, server) = with_a_student();
    server.join("walter").answer("/resign");
    let shown = |recent: String| ["Cassie", "Walter"].map(|name| recent.contains(name));
    assert_eq!(shown(top(&mut student(&server, "7b", "bob"), "/recent")), [true, false]);
    assert_eq!(shown(top(&mut student(&server, "8c", "bob"), "/recent")), [false, false]);
    assert_eq!(shown(top(&mut server.visit(), "/recent")), [false, true]);
    assert_eq!(shown(board(&server, "").to_string()), [false, true]);
    let _here = student(&server, "7b", "bob");
    eventually(|| (board(&server, "")["playing"] == 0).then_some(()));
}

#[test]
fn the_key_is_the_same_each_time_is_read_leniently_and_serves_two_servers() {
    let folder = Folder::new();
    assert_has(&failure(&mut folder.command(&["key"])), "there is no score file here");
    assert!(!folder.file().exists());
    let servers = [folder.server(&[WEB]), folder.server(&[WEB])];
    let printed = output(&mut folder.command(&["key"]), b"");
    assert_eq!(printed.replace(char::is_alphanumeric, "x"), "xxxxx-xxxxx-xxxxx-xxxxx\n");
    let key = folder.key();
    assert_eq!(printed.trim_end(), key);
    for typed in [key.to_lowercase(), key.replace('-', " "), key.replace('-', "")] {
        for server in &servers {
            assert_has(&get(server, "/marks.json?class=7b", &typed), "HTTP/1.1 200");
        }
    }
    assert_ne!(output(&mut folder.command(&["key", "--new"]), b""), printed);
}

#[test]
fn the_marks_stay_shut_while_the_file_cannot_be_read() {
    let (folder, server) = with_a_student();
    let key = folder.key();
    let marks = || get(&server, "/marks.json?class=7b", &key);
    assert!(has_marks(&marks()));
    flush(&server);
    let sound = fs::read(folder.file()).unwrap();
    fs::write(folder.file(), "this is not a score file").unwrap();
    assert_has(&marks(), "HTTP/1.1 503");
    fs::write(folder.file(), sound).unwrap();
    eventually(|| has_marks(&marks()).then_some(()));
}
