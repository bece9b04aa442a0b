//! Finds a code in a line that was pasted or copied by hand, by its form alone.

use crate::text::MAX_NAME_BYTES;
use crate::visit::{Code, Form, InvitationCode};

/// A line shorter than this has no room for a code. That spares every move the search.
const SHORTEST_CODE: usize = 5;

pub(super) fn find_code(line: &str) -> Option<Form> {
    if line.len() < SHORTEST_CODE {
        return None;
    }
    let lower = line.to_ascii_lowercase();
    if let Some(rest) = after(&lower, "join=").or_else(|| after(&lower, "/join "))
        && let Some(form) = code_to_join(rest)
    {
        return Some(form);
    }
    // The server's own sentence, or `resume` without its slash.
    let resumed = after(&lower, "/resume ").or_else(|| lower.strip_prefix("resume "));
    if let Some(code) = resumed.and_then(Code::parse) {
        return Some(Form::Code(code));
    }
    // The search below keeps codes out of names. A line that is too long for a name does not need
    // it.
    if line.len() > MAX_NAME_BYTES {
        return None;
    }
    Form::within(lower.strip_prefix("resume").unwrap_or(line))
}

/// The code that `text` starts with, where `text` follows `/join` or a link's `join=`.
///
/// A friend whose line has dropped may give their visit's code there. Otherwise any five symbols
/// count as an invitation, so that a mistyped one is refused and does not become a name.
pub(super) fn code_to_join(text: &str) -> Option<Form> {
    match text.split(' ').next().and_then(Form::within) {
        Some(secret @ (Form::Code(_) | Form::Key)) => Some(secret),
        _ => InvitationCode::at_start_of(text).map(Form::Invitation),
    }
}

fn after<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    line.split_once(marker).map(|(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(line: &str) -> String {
        match find_code(line) {
            Some(Form::Invitation(code)) => code.shown(),
            Some(Form::Code(code)) => code.to_string(),
            Some(Form::Slip) => "slip".to_owned(),
            Some(Form::Key) => "key".to_owned(),
            None => "nothing".to_owned(),
        }
    }

    #[test]
    fn an_invitation_is_found_whatever_stands_around_it() {
        let long = format!("{} /join K7M2Q", "blah ".repeat(150));
        for line in [
            "k7m2q",
            "K7M-2Q.",
            "Bob K7M2Q",
            "/join K7M2Q thanks",
            "/JOIN k7 m2q!",
            "Invite a friend to type: /join K7M2Q",
            "<https://nim.example/?class=7b&join=K7M2Q&fbclid=abc>",
            "/join https://nim.example/?join=K7M2Q#top",
            "join ｋ７ｍ２ｑ",
            &long,
        ] {
            assert_eq!(found(line), "K7M2Q", "{line}");
        }
    }

    #[test]
    fn a_visits_code_is_found_alone_or_in_a_sentence() {
        for line in [
            "k7m2q 9xd4t",
            "To continue later, reconnect and type: /resume K7M2Q-9XD4T",
            "code: K7M2Q-9XD4T, please",
            "\\resume K7M2Q 9XD4T",
            "resumeK7M2Q-9XD4T",
            "code:K7M2Q-9XD4T",
            "Ada-K7M2Q-9XD4T",
            "Ada K7M2Q - 9XD4T",
            "/join K7M2Q-9XD4T",
        ] {
            assert_eq!(found(line), "K7M2Q-9XD4T", "{line}");
        }
        for line in
            ["K7M2Q-9XD4", "resume K7M2Q-9XD4TT", "Ada K7M2Q-9XD4", "K7M2Q-9XD4T0", "Sam7b Max7b"]
        {
            assert_eq!(found(line), "slip", "{line}");
        }
    }

    #[test]
    fn names_are_left_alone() {
        for name in ["Sam7b", "J7qam", "Sarah-Grace", "player1234", "Join Smith", "resume writer"] {
            assert_eq!(found(name), "nothing", "{name}");
        }
    }
}
