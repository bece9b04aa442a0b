//! The words of `/practice` and `/invite`, in any order: `[VARIANT] [PILES] [take N] [first|second]`.

use super::numbers::number;
use crate::game::{Position, Rules, Seat, Turn, Variant};
use crate::say::{BadSetup, Invalid};
use crate::text::digit;
use crate::visit::Setup;

pub(super) fn variant_named(word: &str) -> Option<Variant> {
    // French spells it misère.
    Variant::named(&word.replace(['è', 'È'], "e"))
}

/// The words, sorted by what they are for.
#[derive(Default)]
struct Parts<'a> {
    variant: Option<Variant>,
    piles: Vec<&'a str>,
    limit: Option<&'a str>,
    starter: Option<Seat>,
}

/// Where a set-up gets the parts that it does not name.
#[derive(Clone, Copy)]
pub(crate) struct Defaults {
    /// The variant of the player's own games.
    pub(crate) picked: Variant,
    /// Between two games of a duel, the next game. Only `/invite` builds on it.
    pub(crate) duel: Option<Setup>,
}

/// From words in lower case.
pub(super) fn read_setup(
    command: &'static str,
    words: &str,
    Defaults { picked, duel }: Defaults,
) -> Result<Setup, Invalid> {
    let unnamed = duel.map_or(Rules::usual(picked), Setup::rules);
    let parts = sort(words).ok_or(Invalid::Setup(command, unnamed.variant(), BadSetup::Words))?;
    let (rules, start) = match parts.variant {
        Some(named) => (Rules::usual(named), None),
        None if parts.piles.len() == 1 && !unnamed.variant().has_one_pile() => {
            (Rules::usual(Variant::Classic), None)
        }
        None => (unnamed, duel.and_then(Setup::start)),
    };
    parts.setup(rules, start).map_err(|bad| Invalid::Setup(command, rules.variant(), bad))
}

/// `None` if a word has no meaning, or says again what another has said.
fn sort(words: &str) -> Option<Parts<'_>> {
    let mut parts = Parts::default();
    let mut words = words.split([' ', ',', '，', '、']).filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        let is_repeated = match word {
            "take" => parts.limit.replace(words.next().unwrap_or_default()).is_some(),
            "first" => parts.starter.replace(Seat::Host).is_some(),
            "second" => parts.starter.replace(Seat::Guest).is_some(),
            _ if word.chars().any(|c| digit(c).is_some()) => {
                parts.piles.push(word);
                false
            }
            _ => parts.variant.replace(variant_named(word)?).is_some(),
        };
        if is_repeated {
            return None;
        }
    }
    Some(parts)
}

impl Parts<'_> {
    /// The limit in `rules`, and the stones in `start`, are for when the words give none.
    fn setup(&self, mut rules: Rules, start: Option<Position>) -> Result<Setup, BadSetup> {
        if let Some(limit) = self.limit {
            rules = number(limit).and_then(|it| rules.with_limit(it)).ok_or(BadSetup::Limit)?;
        }
        let seat = self.starter.unwrap_or(Seat::Host);
        let piles: Vec<u8> = match (&self.piles[..], start) {
            ([], Some(start)) => start.piles().to_vec(),
            ([], None) => return self.usual(rules.variant(), seat),
            (typed, _) => {
                let piles = typed.iter().map(|pile| number(pile).filter(|&stones| stones > 0));
                piles.collect::<Option<_>>().ok_or(BadSetup::Piles)?
            }
        };
        let position = Position::new(rules, &piles).ok_or(BadSetup::Piles)?;
        Ok(Setup::Given(Turn { seat, position }))
    }

    /// The usual game with one pile has the usual limit, and dice decide who starts it.
    fn usual(&self, variant: Variant, seat: Seat) -> Result<Setup, BadSetup> {
        if variant.has_one_pile() && (self.limit.is_some() || self.starter.is_some()) {
            return Err(BadSetup::NoPiles);
        }
        Ok(Setup::Usual(variant, seat))
    }
}
