//! All that the dialogue can say, as values that do not depend on who reads them.

use serde::Serialize;

use super::invalid::Invalid;
use super::narrator::Narration;
use super::text::Text;
use crate::game::{Opponent, Variant};
use crate::player::{Player, Question, Wishes};
use crate::terminal::{Ending, Screen};
use crate::visit::{Code, EndedDuel, Preferences};

/// Turns replies and prompts into what one kind of client shows.
pub(crate) trait Renderer: Send {
    fn say(&mut self, screen: &mut Screen, reply: Reply);

    /// Ends a turn. It does nothing if there has been no reply and no line since the last prompt.
    fn prompt(&mut self, screen: &mut Screen, prompt: Prompt);

    /// Takes note of a line from the client. If the line begins with a prefix, this removes the prefix
    /// and gives it.
    fn hear(&mut self, line: &mut String) -> Option<Prefix>;
}

/// What the page can say about a line. A terminal can say nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prefix {
    /// The line is for the question with this [`Prompt::number`], and for no later one.
    Answers(u32),
    /// The page sent it because of a link, so it is no sign that the player has seen the screen.
    /// Nor may it end a duel, or restart the practice game that it names.
    FromLink,
    /// The line picks a variant, and a pick of the opponent follows. No game may start in between.
    FirstOfTwoPicks,
    /// The player has agreed to give up their duel or invitation, if this command's game can begin.
    Leaving,
    /// The page is coming back by itself, to a visit that it last saw at this generation. If the
    /// visit has been resumed since, its player has moved to another device, and must keep it.
    Waking(i64),
    /// The device has a new player, so the earlier player's duel is to end. As with `Waking`, that
    /// holds only if their visit is still at this generation.
    Abandoning(i64),
}

pub(crate) enum Reply<'a> {
    Introduction(Text),
    /// The lines of the `welcome` setting. There may be none.
    Welcome(&'a [String]),
    /// Something has happened in the game.
    Narration(&'a Player, Narration<'a>),
    /// The same lines, but because the player asked for them.
    Status(&'a Player, Narration<'a>),
    /// What a command has to show.
    Shown(Topic, Text),
    /// A best ten, and which one it is.
    Top(Variant, Opponent, Text),
    /// A variant or an opponent has been picked: the line that says so, and any lines that follow.
    Picked(String, Text),
    /// The visit's code, because the player asked for it.
    Code(Code),
    /// The visit's code, unasked.
    CodeReminder(Code),
    /// With the question that is open.
    Invalid(Invalid, Question),
    /// The line was for a question that is no longer open.
    Stale,
    /// The line has to wait for the rate limit, and will be answered later.
    Slowed,
    /// The answer to a client that asks whether the server is still there.
    StillHere,
    /// The rival has come and gone too often to be told of in words.
    SilentChange,
    /// The player has chosen to leave a duel. A terminal needs no words for that.
    LeftDuel(&'a EndedDuel),
    /// With an explanation, unless leaving was the player's own doing.
    Goodbye(Ending, Option<&'static str>),
}

/// Tells the page where to show a text.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Topic {
    Note,
    /// The disk did not answer.
    Busy,
    Class,
    Hint,
    Help,
    Rules,
    Recent,
    Review,
}

impl Reply<'_> {
    /// A reply of one line.
    pub(super) fn note(line: impl Into<String>) -> Self {
        Self::Shown(Topic::Note, Text::of(line))
    }
}

pub(crate) struct Prompt<'a> {
    pub(crate) question: Question,
    /// It rises whenever the game changes.
    pub(crate) number: u32,
    /// False if this question has been put before, as after a refusal.
    pub(crate) is_new: bool,
    pub(crate) scene: Scene<'a>,
}

/// Who is asked, and all that they might be shown.
pub(crate) enum Scene<'a> {
    Unnamed {
        preferences: &'a Preferences,
        wishes: &'a Wishes,
        /// Whether a visit outlasts this server.
        keeps_games: bool,
        welcome: &'a [String],
    },
    Named {
        player: &'a Player,
        code: Option<Code>,
        /// How often the visit has been resumed.
        generation: i64,
        /// The server is stopping, so this is the last game.
        stopping: bool,
    },
}
