//! What a newcomer asks for before giving a name.

use std::sync::Arc;

use crate::text::Class;
use crate::visit::{Invitation, Setup};

/// They are carried out as soon as there is a visit. A later wish replaces an earlier one.
#[derive(Default)]
pub(crate) struct Wishes {
    pub(crate) class: Option<Class>,
    pub(crate) side_game: Option<Wish>,
    /// Whether the page's link asked for `side_game`, and not the player.
    pub(crate) is_from_link: bool,
}

pub(crate) enum Wish {
    Practice(Setup),
    Invite(Setup),
    /// The invitation as it was when it was found to be open.
    Join(Arc<Invitation>),
}
