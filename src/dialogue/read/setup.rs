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

/// From words in lower case. `picked` is the variant of the player's own games.
pub(super) fn read_setup(
    command: &'static str,
    words: &str,
    picked: Variant,
) -> Result<Setup, Invalid> {
    let parts = sort(words).ok_or(Invalid::Setup(command, picked, BadSetup::Words))?;
    let variant = match parts.variant {
        Some(named) => named,
        None if parts.piles.len() == 1 && !picked.has_one_pile() => Variant::Classic,
        None => picked,
    };
    parts.setup(variant).map_err(|bad| Invalid::Setup(command, variant, bad))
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
    fn setup(&self, variant: Variant) -> Result<Setup, BadSetup> {
        let mut rules = Rules::usual(variant);
        if let Some(limit) = self.limit {
            rules = number(limit).and_then(|it| rules.with_limit(it)).ok_or(BadSetup::Limit)?;
        }
        let seat = self.starter.unwrap_or(Seat::Host);
        if self.piles.is_empty() {
            // The usual game with one pile has the usual limit, and dice decide who starts it.
            let is_usual = self.limit.is_none() && self.starter.is_none();
            return match is_usual || !variant.has_one_pile() {
                true => Ok(Setup::Usual(variant, seat)),
                false => Err(BadSetup::NoPiles),
            };
        }
        let piles = self.piles.iter().map(|pile| number(pile).filter(|&stones| stones > 0));
        let piles: Vec<u8> = piles.collect::<Option<_>>().ok_or(BadSetup::Piles)?;
        let position = Position::new(rules, &piles).ok_or(BadSetup::Piles)?;
        Ok(Setup::Given(Turn { seat, position }))
    }
}
