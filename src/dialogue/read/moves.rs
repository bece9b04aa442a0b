//! A move, as people type it.

use icu_normalizer::ComposingNormalizerBorrowed;

use super::numbers::number;
use crate::game::{Move, Position, Source};
use crate::say::{Invalid, SOURCES};
use crate::text::digit;

/// Words that people add to a move, which say nothing more.
const FILLERS: [&str; 6] = ["take", "stone", "stones", "from", "pile", "row"];

/// The move in a tidied answer, if it is legal in `position`.
pub(super) fn read_move(answer: &str, position: Position) -> Result<Move, Invalid> {
    let has_one_pile = position.variant().has_one_pile();
    let played = if position.is_bare() {
        number(answer).map(Move::Pile)
    } else if has_one_pile {
        number(answer).map(|stones| Move::Take(Source::A, stones))
    } else {
        lettered_move(answer)
    };
    match played {
        Some(played) if position.after(played).is_some() => Ok(played),
        _ if has_one_pile => Err(Invalid::NotANumber(answer.to_owned())),
        _ => Err(Invalid::NotAMove(answer.to_owned())),
    }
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
    use crate::game::{Rules, Variant};
    use crate::text::tidy;

    fn read(typed: &str) -> Option<Move> {
        read_move(&tidy(typed), Position::new(Rules::usual(Variant::Wythoff), &[9, 14]).unwrap())
            .ok()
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
                true => Position::new(Rules::usual(Variant::Rows), &[7, 0, 3, 5]),
                false => Position::new(Rules::usual(Variant::Wythoff), &[9, 20]),
            }.unwrap();
            let forms = [
                format!("{typed}{stones}"),
                format!("{} {stones}", said.to_lowercase()),
                format!("{stones}{}", typed.to_lowercase()),
                format!("{stones} FROM {said}"),
                format!("{typed} 0{stones}"),
            ];
            let meant = position.moves().find(|&it| it == Move::Take(source, stones));
            prop_assert_eq!(read_move(&forms[form], position).ok(), meant);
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
