//! The answer to a question in a game, and first lines that are no answer at all.

use super::moves::read_move;
use crate::game::Move;
use crate::player::Question;
use crate::say::Invalid;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// It is legal.
    Move(Move),
    Yes,
    No,
}

pub(crate) fn read_answer(text: &str, question: Question) -> Result<Answer, Invalid> {
    match (question, text) {
        (Question::Turn(position), _) => read_move(text, position).map(Answer::Move),
        (Question::Replay | Question::Again, "y" | "Y") => Ok(Answer::Yes),
        (Question::Replay | Question::Again, "n" | "N") => Ok(Answer::No),
        (Question::Replay | Question::Again, _) => Err(Invalid::NotYesOrNo),
        (Question::Wait | Question::Name, _) => Err(Invalid::OutOfTurn),
    }
}

/// Whether a connection's first whole line comes from a browser or from `ssh`.
pub(crate) fn is_another_protocol(line: &str) -> bool {
    let is_version = |word: &str, prefix: &str| {
        word.split_at_checked(prefix.len()).is_some_and(|(start, version)| {
            start.eq_ignore_ascii_case(prefix)
                && matches!(version.as_bytes(), [b'0'..=b'9', b'.', b'0'..=b'9', ..])
        })
    };
    match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        [_, _, version] if is_version(version, "HTTP/") => true,
        // The request itself was over the limit on a line.
        ["Host:", host] => host.contains(['.', ':']),
        _ => is_version(line, "SSH-"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tidy;

    #[test]
    fn only_y_and_n_answer_the_replay_question() {
        let read = |typed| read_answer(&tidy(typed), Question::Replay).ok();
        assert_eq!([" y", "\u{feff}Y"].map(read), [Some(Answer::Yes); 2]);
        assert_eq!(["n", "N\u{a0}"].map(read), [Some(Answer::No); 2]);
        assert_eq!(["", "yes", "no", "yn", "ｙ", "1"].map(read), [None; 6]);
    }
}
