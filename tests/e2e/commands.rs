//! The commands that every player has, and the display.

use serde_json::json;

use crate::support::{
    Client, Folder, HUMAN_STARTS, Server, Style, assert_fields, assert_goodbye, assert_has,
};

/// A client at each of the four prompts. The server's first seed lets the human start.
fn at_every_prompt(server: &Server) -> [Client; 4] {
    let pile = server.join("ada");
    let mut take = server.join("ada");
    take.take_turn(Style::ToLose);
    let mut replay = server.join("ada");
    replay.finish_game(Style::ToWin);
    [server.visit(), pile, take, replay]
}

#[test]
fn commands_work_at_every_prompt_in_any_case() {
    let server = Server::start(&[HUMAN_STARTS]);
    for mut client in at_every_prompt(&server) {
        let prompt = client.screen.rsplit('\n').next().unwrap().to_owned();
        for (command, expected) in [
            ("/HELP", "/review"),
            (" /Rules ", "last stone wins"),
            ("/score", "Score: "),
            ("/Color  OFF", "Color is off."),
            ("/", "That is invalid: no such command; see /help."),
        ] {
            let reply = client.answer(command);
            assert_has(&reply, expected);
            assert!(reply.ends_with(&format!("\r\n{prompt}")), "{reply}");
        }
        assert!(client.answer("/QUIT").ends_with("Goodbye!\r\n"));
        assert_eq!(client.until_closed(), "");
    }
}

#[test]
fn bare_words_are_commands_except_at_the_replay_prompt() {
    for leave in ["quit", "EXIT"] {
        let server = Server::start(&[HUMAN_STARTS]);
        let [name, pile, take, mut replay] = at_every_prompt(&server);
        for mut client in [name, pile, take] {
            assert_eq!(client.answer("Help"), client.answer("/help"));
            assert_eq!(client.answer("?"), client.answer("/help"));
            assert!(client.answer(leave).ends_with("Goodbye!\r\n"));
        }
        for word in ["help", "?", leave] {
            assert!(replay.answer(word).starts_with("That is invalid: "));
        }
    }
}

#[test]
fn at_a_turn_every_command_works_without_its_slash() {
    let server = Server::start(&[HUMAN_STARTS]);
    let [mut name, pile, take, mut replay] = at_every_prompt(&server);
    for mut client in [pile, take] {
        for command in
            ["Rules", "score", "top clever", "opponent", "review", "color off", "color red"]
        {
            assert_eq!(client.answer(command), client.answer(&format!("/{command}")));
        }
        assert!(client.answer("hint").starts_with("Hint: "));
    }
    assert!(replay.answer("rules").starts_with("That is invalid: "));
    assert!(name.answer("hint").starts_with("Welcome Hint "));
}

#[test]
fn help_lists_every_command_and_each_one_works() {
    let folder = Folder::new();
    let server = folder.server(&[]);
    let mut client = server.join("ada");
    let help = client.answer("/help");
    let words: Vec<_> = help.split_whitespace().filter(|word| word.starts_with('/')).collect();
    let uses = [
        ("/hint", "Hint: "),
        ("/review", "no finished game"),
        ("/resign", "Ada resigns."),
        ("/rules", "last stone wins"),
        ("/pile", "Playing: classic"),
        ("/score", "Score: Ada 0"),
        ("/variant rows", "four rows"),
        ("/opponent perfect", "against perfect"),
        ("/practice 3 4", "Practice game."),
        ("/undo", "no move to take back"),
        ("/invite", "Invite a friend"),
        ("/join 2a2a2", "no such invitation"),
        ("/back", "Back to your game."),
        ("/top clever misere", "at misere\r\nAll games against clever: players won 0"),
        ("/recent", "1 person is playing"),
        ("/class 7b", "You are in class 7B."),
        ("/name ADA", "You are now Ada."),
        ("/color off", "Color is off"),
        ("/picture off", "picture is off"),
        ("/prompts inline", "now inline"),
        ("/resume", "To continue later"),
        ("/help", "/resume [CODE]"),
        ("/quit", "Goodbye"),
    ];
    assert_eq!(words, uses.map(|(command, _)| command.split(' ').next().unwrap()));
    for (command, effect) in uses {
        assert_has(&client.answer(command), effect);
    }
    assert_goodbye(&client.screen, "Score: Ada 0, Nimatron 1");
}

#[test]
fn the_introduction_and_the_help_each_fit_a_screen() {
    let server = Server::start(&["--variant=wythoff"]);
    let mut client = server.visit();
    for text in [client.screen.clone(), client.answer("/help"), client.answer("/practice")] {
        assert!(text.lines().count() < 24 && text.lines().all(|line| line.len() < 80), "{text}");
    }
}

#[test]
fn prompts_can_end_their_line() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut client = server.visit();
    client.send("/prompts line\n");
    client.until(&["What is your name? \r\n"]);
    client.send("ada\n");
    assert!(client.until(&["(10-50): \r\n"]).starts_with("Welcome Ada"));
    assert!(client.answer("/prompts inline").ends_with("(10-50): "));
    assert!(client.answer("/score").starts_with("Score"));
}

#[test]
fn color_adds_nothing_but_color() {
    let (server, twin) = (Server::start(&[HUMAN_STARTS]), Server::start(&[HUMAN_STARTS]));
    let (mut colored, mut plain) = (server.visit(), twin.visit());
    colored.answer("/color on");
    for answer in ["ada", "10", "1", "/score"] {
        let codes = ["\x1b[0m", "\x1b[32m", "\x1b[33m", "\x1b[35m", "\x1b[36m"];
        let stripped =
            codes.iter().fold(colored.answer(answer), |text, code| text.replace(code, ""));
        assert_eq!(stripped, plain.answer(answer));
    }
    for painted in ["36mAda", "35mNimatron", "33m5", "32mooooo ooooo"] {
        assert_has(&colored.screen, &format!("\x1b[{painted}\x1b[0m"));
    }
    colored.answer("/color off");
    assert_eq!(colored.answer("1"), plain.answer("1"));
}

#[test]
fn the_picture_can_be_dropped_without_losing_a_fact() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut client = server.join("ada");
    client.answer("/picture off");
    let reply = client.answer("20");
    assert_eq!(reply, "Ada puts 20 stones in the pile.\r\nHow many stones do you take? (1-3): ");
    client.answer("/picture on");
    assert_has(&client.answer("1"), "\r\n  ooooo ooooo ooooo o");
}

#[test]
fn a_class_and_a_mended_name_stay_with_the_visit_and_neither_can_be_a_code() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.visit();
    ada.answer("/class 7b");
    assert_has(&ada.answer("adq"), "You are in class 7B.\r\nNobody else in it is here.");
    assert!(ada.answer("/name  mary-JANE").starts_with("You are now Mary-Jane.\r\n"));
    let code = ada.code.clone();
    for line in [
        "/name nimatron",
        "/name 42",
        "/name",
        "/class 7 b",
        &format!("/name {code}"),
        &format!("/class {code}"),
    ] {
        assert!(ada.answer(line).starts_with("That is invalid: "), "{line}");
    }
    let (mut ada, reply) = server.resume(&code);
    assert!(reply.starts_with("Welcome back, Mary-Jane."));
    assert!(ada.answer("/class").starts_with("You are in class 7B."));
}

#[test]
fn the_advice_after_a_bad_command_is_about_that_command() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    for line in [
        "/class 7 b",
        "/name 42",
        "/join",
        "/join 2a2a2",
        "/undo",
        "/back",
        "/top x",
        "/help me",
        "/dance",
        "/color red",
        "/variant x",
        "/practice 99",
        "/invite 7 take 99",
        "/resume x",
    ] {
        let reply = ada.answer(line);
        assert!(reply.starts_with("That is invalid: ") && !reply.contains("10 to 50"), "{reply}");
        assert!(reply.lines().all(|line| line.len() <= 79), "{reply}");
    }
}

#[test]
fn a_refused_number_is_quoted_if_it_is_short_and_printable() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    ada.answer("21");
    for (typed, quoted) in
        [("32", "\"32\" is "), ("123456", "\"123456\" is "), ("1234567", ""), ("2\u{e000}", "")]
    {
        let refusal =
            format!("That is invalid: {quoted}not a number that the rules allow. Type 1, 2 or 3.");
        assert_eq!(ada.answer(typed).lines().next(), Some(&*refusal));
    }
}

#[test]
fn a_move_that_starts_with_the_word_pile_is_a_move() {
    let server = Server::start(&[HUMAN_STARTS]);
    let mut ada = server.join("ada");
    ada.answer("/practice rows 3 4 5");
    assert!(ada.answer("pile a 2").starts_with("Ada takes 2 stones from A,"));
    assert!(ada.answer("pile").starts_with("Practice game."));
}

#[test]
fn a_new_name_starts_its_streak_afresh_and_the_run_goes_on() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, "--variant=rows", "--opponent=perfect"]);
    let mut ada = server.join("ada");
    let mut win_after = |line: &str| {
        let reply = ada.answer(line);
        ada.finish_in("rows", true);
        ada.answer("y");
        reply.contains("starts afresh")
    };
    let told = ["/score", "/name ADA", "/name bob"].map(&mut win_after);
    assert_eq!(told, [false, false, true]);
    drop(ada);
    server.stop();
    let players = &folder.scores(&["--variant=rows"])["perfect"]["players"];
    assert_fields(&players[0], &json!({"name": "Ada", "best_streak": 2}));
    assert_fields(&players[1], &json!({"name": "Bob", "best_streak": 1}));
    let line = &folder.report()[0];
    assert_eq!(line["best_run"], line["chances"]);
}

#[test]
fn joining_a_class_says_how_many_others_are_here_and_which_class_was_left() {
    let server = Server::start(&[]);
    let mut class = ["ada", "bob", "cy"].map(|name| server.join(name));
    let replies = class.each_mut().map(|student| student.answer("/class 7b"));
    for (reply, others) in replies.iter().zip(["check the tag.", "1 other is", "2 others are"]) {
        assert!(reply.contains(others) && !reply.contains("have left"), "{reply}");
    }
    assert_has(&server.visit().answer("/class 7B"), "3 others are here.");
    assert_has(&class[0].answer("/class 7b"), "2 others are here.");
    // The second letter is Cyrillic.
    let slip = class[0].answer("/class 7В");
    assert_has(&slip, "check the tag.\r\nYou have left class 7B.");
}

#[test]
fn a_tag_at_the_name_prompt_does_not_become_a_name() {
    let server = Server::start(&[]);
    assert_has(&server.join("9c").screen, "Welcome 9c ");
    let mut ada = server.visit();
    assert_has(&ada.answer("Class 9c"), "Nobody else in it is here.");
    assert_has(&ada.answer("9C"), "looks like a class's tag");
    assert_has(&ada.answer("ada"), "You are in class 9C.\r\nNobody else in it is here.");

    let mut bob = server.visit();
    for line in ["9c", "Bob /class 9c", "bob/CLASS 9c", "class 9c bob"] {
        let refusal = bob.answer(line);
        assert!(refusal.starts_with("That is invalid: ") && refusal.contains("type /class"));
        assert!(refusal.lines().all(|line| line.len() <= 79), "{refusal}");
    }
    assert_has(&bob.answer("/name 9c"), "Welcome 9c ");
    bob.answer("/class owls");
    for name in ["Owls", "Sam9c", "Class Of Mine"] {
        assert_has(&server.join(name).screen, &format!("Welcome {name} "));
    }
}
