//! What is said about each variant, one file each.

mod classic;
mod misere;
mod rows;
mod script;
mod wythoff;

use script::Script;

use crate::game::Variant;

pub(super) fn script(variant: Variant) -> &'static Script {
    match variant {
        Variant::Classic => &classic::SCRIPT,
        Variant::Misere => &misere::SCRIPT,
        Variant::Wythoff => &wythoff::SCRIPT,
        Variant::Rows => &rows::SCRIPT,
    }
}
