//! Keeps what a player typed as text in a spreadsheet, with a `'` where it would not stay so.

const MONTHS: [&str; 12] = [
    "JANUARY",
    "FEBRUARY",
    "MARCH",
    "APRIL",
    "MAY",
    "JUNE",
    "JULY",
    "AUGUST",
    "SEPTEMBER",
    "OCTOBER",
    "NOVEMBER",
    "DECEMBER",
];

/// A name can hold a formula, and not only at its start. A spreadsheet that splits at the `other`
/// separator ignores our quotes, and so would make two cells of `a;=1+1`.
pub(super) fn name_as_text(name: &str, other: char) -> String {
    let mut text = String::with_capacity(name.len() + 1);
    for piece in name.split_inclusive(other) {
        if !piece.trim_start().starts_with(char::is_alphabetic) || looks_like_a_value(piece) {
            text.push('\'');
        }
        text += piece;
    }
    text
}

/// A tag has only letters, digits and hyphens, so only a hyphen can begin a formula.
pub(super) fn tag_as_text(tag: &str) -> String {
    if tag.starts_with('-') || looks_like_a_value(tag) { format!("'{tag}") } else { tag.to_owned() }
}

/// Like `007`, `1E5`, `10-1`, `MAY-7`, `9AM` and `TRUE`, but not `7B` or `May`.
fn looks_like_a_value(text: &str) -> bool {
    let letters = text.to_uppercase().replace(|c: char| !c.is_alphabetic(), "");
    let is_month = letters.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(&letters));
    match &*letters {
        "TRUE" | "FALSE" => true,
        "" | "AM" | "PM" => text.starts_with(char::is_numeric),
        "E" => text.starts_with(char::is_numeric) && text.ends_with(char::is_numeric),
        _ => is_month && text.contains(char::is_numeric),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_spreadsheet_would_change_gets_a_mark() {
        for tag in [
            "007", "7", "1E5", "1E-5", "10-1", "2026-1-7", "-1-A1", "MAY-7", "7SEPT", "9AM", "TRUE",
        ] {
            assert_eq!(tag_as_text(tag), format!("'{tag}"));
        }
        for tag in ["7B", "7E", "E7", "7B-2", "YEAR-7", "MAY", "MATHS-7"] {
            assert_eq!(tag_as_text(tag), tag);
        }
        assert_eq!(
            ["Jan 2", "Jan", "Pam 2"].map(|name| name_as_text(name, ';')),
            ["'Jan 2", "Jan", "Pam 2"]
        );
    }
}
