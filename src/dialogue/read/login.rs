//! The line with which a MUD client logs in by itself, like `connect ivy plum77`.

/// Words that begin a surname, and have too many letters to be told by their length.
const SURNAME_PREFIXES: [&str; 3] = ["mac", "van", "von"];

/// Whether `line` is `connect` or a short form of it, then a character's name, then a password.
pub(super) fn is_login(line: &str) -> bool {
    let Some((verb, rest)) = line.split_once(' ') else { return false };
    let Some((character, password)) = rest.split_once(' ') else { return false };
    match verb.to_ascii_lowercase().as_str() {
        "connect" | "connec" | "conne" => true,
        // These are also people's names. A character's name with a space in it comes in quotes.
        "conn" | "con" | "co" => {
            rest.contains('"') || !password.contains(' ') && !is_surname(character, password)
        }
        // An initial, or the command that makes a character. Only a password has a digit in it.
        "c" | "cr" | "create" => !password.contains(' ') && password.contains(char::is_numeric),
        _ => false,
    }
}

/// Whether two words read as the end of a person's name, as in `Co de Vries` or `Con J. Murphy`.
fn is_surname(first: &str, second: &str) -> bool {
    let is_prefix = first.chars().count() <= 2
        || SURNAME_PREFIXES.iter().any(|prefix| prefix.eq_ignore_ascii_case(first));
    is_prefix && !second.contains(char::is_numeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_is_told_from_a_name_that_begins_alike() {
        for login in [
            "connect ivy plum77",
            "CONNECT Ivy correct horse",
            "conn ivy plum",
            "con al plum77",
            "co ivy plum",
            "c ivy plum77",
            "create ivy plum77",
            "co \"Ivy Lee\" plum",
        ] {
            assert!(is_login(login), "{login}");
        }
        for name in [
            "Con Murphy",
            "Connie Lee Smith",
            "Con J. Murphy",
            "Conn Mac Gowan",
            "Co de Vries",
            "Co van der Berg",
            "C S Lewis",
            "Connect Four",
        ] {
            assert!(!is_login(name), "{name}");
        }
    }
}
