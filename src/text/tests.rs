//! Names as people type them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn shown(typed: &str) -> Result<String, BadName> {
    Name::parse(&tidy(typed)).map(|name| name.as_str().to_owned())
}

#[test]
fn names_are_shown_in_proper_case() {
    for (typed, expected) in [
        ("ada", "Ada"),
        ("ADA", "Ada"),
        (" aDa\u{a0}", "Ada"),
        ("mary-jane  o'brien", "Mary-Jane O'Brien"),
        ("D’ARCY", "D’Arcy"),
        ("t.s. eliot", "T.S. Eliot"),
        ("ma'ayan", "Ma'ayan"),
        ("o'neil's", "O'Neil's"),
        ("a'isha", "A'isha"),
        ("É'LISE", "É'lise"),
        ("в'ячеслав", "В'ячеслав"),
        ("n'golo", "N'Golo"),
        ("ľ‘ubo", "Ľ‘Ubo"),
        ("GAL·LA", "Gal·la"),
        ("ka‘iulani", "Ka‘iulani"),
        ("ʻiolani", "ʻIolani"),
        ("tom reed iii", "Tom Reed III"),
        ("TOM REED Iv", "Tom Reed IV"),
        ("iv", "Iv"),
        ("ii ivy", "Ii Ivy"),
        ("nimatron slayer", "Nimatron Slayer"),
        ("nimatron’s foe", "Nimatron’s Foe"),
        ("nimatron-2", "Nimatron-2"),
        ("nimatrons", "Nimatrons"),
        ("a\u{200d}da", "Ada"),
        ("e\u{301}\u{200c}mile", "Émile"),
        ("ма\u{200c}ша 李\u{200d}雷", "Маша 李雷"),
        ("ශ්\u{200d}රී", "ශ්\u{200d}රී"),
        ("MCDONALD", "McDonald"),
        ("mack", "Mack"),
        ("ÉMILE", "Émile"),
        ("E\u{301}MILE", "Émile"),
        ("ΟΔΥΣΣΕΥΣ", "Οδυσσευς"),
        ("ǆemal", "ǅemal"),
        ("İSMAİL", "İsmail"),
        ("henry the 8TH", "Henry The 8th"),
        ("李雷", "李雷"),
        ("രാമന്\u{200d} നായര്\u{200d}", "രാമന്\u{200d} നായര്\u{200d}"),
        ("გიორგი", "გიორგი"),
        ("علی\u{200c}رضا", "علی\u{200c}رضا"),
        ("\u{feff}\u{202e}a\u{ad}d\u{2066}a\u{9b}\u{200d}", "Ada"),
    ] {
        assert_eq!(shown(typed).as_deref(), Ok(expected));
    }
}

#[test]
fn what_is_not_a_name() {
    for (typed, why) in [
        ("", BadName::NoLetter),
        ("42 !", BadName::NoLetter),
        ("\u{3164}", BadName::NoLetter),
        (&"a".repeat(41), BadName::TooLong),
        ("a\u{e000}", BadName::Unprintable),
        (&format!("a{}", "\u{316}".repeat(30)), BadName::Unprintable),
        (&"क्ष्म्य".repeat(13), BadName::TooLong),
        ("nimatron!", BadName::Reserved),
        ("nimatron! ha", BadName::Reserved),
        ("nimatron, 9", BadName::Reserved),
        ("nimatron！", BadName::Reserved),
        ("nIMATRON", BadName::Reserved),
        ("nima\u{200d}tron", BadName::Reserved),
        ("ｎｉｍａｔｒｏｎ", BadName::Reserved),
    ] {
        assert_eq!(shown(typed), Err(why), "{typed:?}");
    }
}

#[test]
fn length_is_counted_in_characters_as_people_see_them() {
    for character in ["a", "李", "e\u{301}", "कि", "\u{1112}\u{1161}\u{11ab}"] {
        assert!(shown(&character.repeat(40)).is_ok());
    }
}

#[test]
fn case_does_not_tell_names_apart() {
    for (one, other) in [
        ("Strauß", "STRAUSS"),
        ("Işık", "IŞIK"),
        ("İpek", "ipek"),
        ("É", "e\u{301}"),
        ("O’Neil", "o'neil"),
        ("ʻIolani", "`iolani"),
    ] {
        assert_eq!(caseless(one), caseless(other));
    }
    assert_ne!(caseless("Émile"), caseless("Emile"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_name_is_visible_text_that_can_be_typed_again(
        typed in r"([mcoé'’ .\-\p{Cf}\p{Cc}\p{Z}\p{Mn}]|\p{L}|(?s:.)){0,20}",
    ) {
        if let Ok(name) = shown(&typed) {
            prop_assert_eq!(&tidy(&name), &name);
            prop_assert_eq!(shown(&name), Ok(name));
        }
    }
}
