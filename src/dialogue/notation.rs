//! How moves and piles are written, and how a typed move is read.

use std::fmt::{self, Display};

use icu_normalizer::ComposingNormalizerBorrowed;

use super::answer::number;
use crate::game::{Move, Position, Source};
use crate::text::digit;

/// Each source as it is said, and as it is typed.
const SOURCES: [(Source, &str, &str); 5] = [
    (Source::A, "A", "A"),
    (Source::B, "B", "B"),
    (Source::C, "C", "C"),
    (Source::D, "D", "D"),
    (Source::BOTH, "both", "AB"),
];

/// Words that people add to a move, which say nothing more.
const FILLERS: [&str; 6] = ["take", "stone", "stones", "from", "pile", "row"];

/// A letter, or `both`.
pub(super) fn said(source: Source) -> &'static str {
    SOURCES.iter().find(|it| it.0 == source).map_or("", |it| it.1)
}

pub(super) fn typed(source: Source) -> &'static str {
    SOURCES.iter().find(|it| it.0 == source).map_or("", |it| it.2)
}

/// Like `14`, or `A 9, B 14`.
pub(super) fn piles(position: Position) -> impl Display {
    fmt::from_fn(move |f| match position.piles() {
        [stones] => stones.fmt(f),
        piles => ('A'..).zip(piles).try_for_each(|(letter, stones)| {
            write!(f, "{}{letter} {stones}", if letter == 'A' { "" } else { ", " })
        }),
    })
}

/// The move in a tidied answer, if it is legal in `position`.
pub(super) fn read_move(answer: &str, position: Position) -> Option<Move> {
    let played = if position.is_bare() {
        Move::Pile(number(answer)?)
    } else if position.variant().has_one_pile() {
        Move::Take(Source::A, number(answer)?)
    } else {
        lettered_move(answer)?
    };
    position.after(played).map(|_| played)
}

/// One number, with the source before it or after it.
fn lettered_move(answer: &str) -> Option<Move> {
    let is_digit = |c| digit(c).is_some();
    let (before, rest) = answer.split_at(answer.find(is_digit)?);
    let (digits, after) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
    let letters = |words: &str| {
        // An input method for Chinese or Japanese gives full-width letters.
        let words = ComposingNormalizerBorrowed::new_nfkc().normalize(words).to_ascii_lowercase();
        words.split(' ').filter(|word| !FILLERS.contains(word)).collect::<String>()
    };
    let source = match (&*letters(before), &*letters(after)) {
        ("ba", "") | ("", "ba") => Source::BOTH,
        (word, "") | ("", word) => {
            let names = |it: &&(Source, &str, &str)| {
                [it.1, it.2].iter().any(|name| name.eq_ignore_ascii_case(word))
            };
            SOURCES.iter().find(names)?.0
        }
        _ => return None,
    };
    Some(Move::Take(source, number(digits)?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::game::Variant;
    use crate::text::tidy;

    fn read(typed: &str) -> Option<Move> {
        read_move(&tidy(typed), Position::new(Variant::Wythoff, &[9, 14]).unwrap())
    }

    #[test]
    fn a_move_is_read_as_people_type_it() {
        for typed in
            ["A2", "a 2", "2a", "2 from A", "a02", "Ａ２", "a٢", "take 2 stones from pile a"]
        {
            assert_eq!(read(typed), Some(Move::Take(Source::A, 2)), "{typed}");
        }
        for typed in ["AB2", "ba 2", "both 2", "2 from BOTH", "2ab", "a b 2"] {
            assert_eq!(read(typed), Some(Move::Take(Source::BOTH, 2)), "{typed}");
        }
    }

    #[test]
    fn what_is_not_a_legal_move() {
        for typed in [
            "", "2", "a", "a0", "a10", "ab10", "c1", "aa1", "a2b", "a1 b1", "b1 2", "a-1", "a2.5",
            "a²", "a258",
        ] {
            assert_eq!(read(typed), None, "{typed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_way_of_writing_a_move_is_taken_just_when_it_is_legal(
            (source, said, typed) in prop::sample::select(&SOURCES[..]),
            stones in 0..22_u8,
            form in 0..5_usize,
            rows: bool,
        ) {
            let position = match rows {
                true => Position::new(Variant::Rows, &[7, 0, 3, 5]),
                false => Position::new(Variant::Wythoff, &[9, 20]),
            }.unwrap();
            let forms = [
                format!("{typed}{stones}"),
                format!("{} {stones}", said.to_lowercase()),
                format!("{stones}{}", typed.to_lowercase()),
                format!("{stones} FROM {said}"),
                format!("{typed} 0{stones}"),
            ];
            let meant = position.moves().find(|&it| it == Move::Take(source, stones));
            prop_assert_eq!(read_move(&forms[form], position), meant);
        }

        #[test]
        fn a_move_is_never_read_into_text_without_one_number_and_a_source(
            typed in r"([ab12２ ]|both|from|(?s:.)){0,5}",
        ) {
            if let Some(Move::Take(_, stones)) = read(&typed) {
                let digits: String = typed.chars().filter(|&c| digit(c).is_some()).collect();
                prop_assert_eq!(number(&digits), Some(stones));
                prop_assert!(typed.contains(char::is_alphabetic));
            }
        }
    }
}
