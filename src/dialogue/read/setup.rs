//! The words of `/practice` and `/invite`: `[VARIANT] PILES [take N] [first|second]`.

use super::answers::number;
use crate::dialogue::say::Invalid;
use crate::game::{Position, Rules, Seat, Turn, Variant};
use crate::text::digit;
use crate::visit::Setup;

pub(super) fn variant_named(word: &str) -> Option<Variant> {
    // French spells it misère.
    Variant::named(&word.replace(['è', 'È'], "e"))
}

/// From words in lower case. `example` is for the objection to any that have no meaning.
pub(super) fn read_setup(
    words: &str,
    picked: Variant,
    example: &'static str,
) -> Result<Setup, Invalid> {
    let mut words = words.split([' ', ',', '，', '、']).filter(|word| !word.is_empty()).peekable();
    let variant = words
        .next_if(|word| variant_named(word).is_some())
        .and_then(variant_named)
        .unwrap_or(picked);
    let mut piles = Vec::new();
    while let Some(pile) = words.next_if(|word| word.chars().any(|c| digit(c).is_some())) {
        piles.push(number(pile).filter(|&stones| stones > 0).ok_or(Invalid::Piles(variant))?);
    }
    let mut rules = Rules::usual(variant);
    if words.next_if_eq(&"take").is_some() {
        let limited = words.next().and_then(number).and_then(|limit| rules.with_limit(limit));
        rules = limited.ok_or(Invalid::Limit(variant))?;
    }
    let seat = match (words.next(), words.next()) {
        (None | Some("first"), None) => Seat::Host,
        (Some("second"), None) => Seat::Guest,
        _ => return Err(Invalid::Usage(example)),
    };
    let position = Position::new(rules, &piles).ok_or(Invalid::Piles(variant))?;
    Ok(Setup::Given(Turn { seat, position }))
}
