//! All that the game's page shows, as one value. The page is a function of the latest view, so it
//! takes no fact from the prose, and holds no rules.

use serde::Serialize;

use super::narrator::{names, said, typed};
use super::question::Question;
use super::variants::goal;
use super::wording::about;
use crate::game::{Move, Opening, Opponent, Position, Rules, Seat, Source, Variant};
use crate::text::Class;
use crate::visit::{Code, Preferences, Visit};

#[derive(Default, Serialize)]
pub(crate) struct View<'a> {
    asks: &'static str,
    prompt: String,
    mode: &'static str,
    name: Option<&'a str>,
    code: Option<String>,
    class: Option<&'a str>,
    next: Picks,
    /// In this and the other pairs, the reader is first.
    names: Option<[&'a str; 2]>,
    score: Option<[u64; 2]>,
    rival_away: bool,
    invitation: Option<String>,
    /// The server is stopping, and this is the last game.
    stopping: bool,
    /// The commands that apply now.
    can: Vec<&'static str>,
    game: Option<GameView>,
    /// The least and the most stones for a pile that is to be chosen.
    sizes: Option<[u8; 2]>,
    sources: Vec<SourceView>,
    /// Only before a name, and so once on each connection.
    menu: Option<Menu>,
}

#[derive(Default, Serialize)]
struct Picks {
    variant: &'static str,
    opponent: &'static str,
}

#[derive(Serialize)]
struct GameView {
    variant: &'static str,
    opponent: Option<&'static str>,
    goal: String,
    dice: Option<[[u8; 2]; 2]>,
    starter: &'static str,
    start: Vec<u8>,
    piles: Vec<u8>,
    /// The latest two, oldest first.
    takes: Vec<Take>,
    winner: Option<&'static str>,
    resigned: bool,
}

#[derive(Serialize)]
struct Take {
    by: &'static str,
    from: Option<&'static str>,
    stones: u8,
}

/// An answer is `typed`, and then a number up to `most`.
#[derive(Serialize)]
struct SourceView {
    typed: &'static str,
    from: Option<&'static str>,
    piles: Vec<usize>,
    most: u8,
}

#[derive(Serialize)]
struct Menu {
    variants: [VariantView; Variant::ALL.len()],
    opponents: [OpponentView; Opponent::ALL.len()],
}

/// With the ranges that `/practice` and `/invite` allow.
#[derive(Serialize)]
struct VariantView {
    name: &'static str,
    goal: String,
    piles: [usize; 2],
    stones: [u8; 2],
    take: Option<[u8; 2]>,
    usual_take: Option<u8>,
    example: &'static [u8],
}

#[derive(Serialize)]
struct OpponentView {
    name: &'static str,
    about: &'static str,
}

impl<'a> View<'a> {
    pub(crate) fn before_a_name(preferences: &Preferences) -> Self {
        let opponents = Opponent::ALL.map(|it| OpponentView { name: it.name(), about: about(it) });
        Self {
            asks: "name",
            prompt: Question::Name.prompt("").to_string(),
            mode: "ordinary",
            next: picks(preferences),
            menu: Some(Menu { variants: Variant::ALL.map(variant_view), opponents }),
            ..Self::default()
        }
    }

    pub(crate) fn of(
        visit: &'a Visit,
        code: Option<Code>,
        can: Vec<&'static str>,
        rival_away: bool,
        stopping: bool,
    ) -> Self {
        let (question, seat, game) = (Question::open_in(visit), visit.seat(), visit.current());
        let invitation = visit.duel().and_then(|(_, duel)| duel.invitation());
        let names = [seat, seat.other()].map(|seat| names(visit)[seat as usize]);
        let turn = game.turn().filter(|_| invitation.is_none()).map(|turn| turn.position);
        let (asks, sizes) = match question {
            Question::Turn(position) if position.is_bare() => {
                ("pile", Some(position.pile_sizes().into_inner().into()))
            }
            Question::Turn(_) => ("take", None),
            Question::Wait if invitation.is_some() => ("friend", None),
            Question::Wait => ("rival", None),
            _ => ("again", None),
        };
        // The dice and Nimatron's piles are no one's business until the friend has come.
        let is_shown = invitation.is_none() || *game.opening().0 == Opening::Given;
        Self {
            asks,
            prompt: question.prompt(names[1]).to_string(),
            mode: match visit.side {
                None => "ordinary",
                _ if visit.is_practising() => "practice",
                _ if invitation.is_some() => "invitation",
                _ => "duel",
            },
            name: Some(visit.name.as_str()),
            code: code.map(|code| code.to_string()),
            class: visit.class.as_ref().map(Class::as_str),
            next: picks(&visit.preferences),
            names: invitation.is_none().then_some(names),
            score: visit.duel_score().or(visit.side.is_none().then(|| visit.score())),
            rival_away,
            invitation: invitation.map(|it| it.shown()),
            stopping,
            can,
            game: is_shown.then(|| game_view(visit)),
            sizes,
            sources: turn.into_iter().flat_map(sources).collect(),
            menu: None,
        }
    }
}

fn picks(preferences: &Preferences) -> Picks {
    Picks { variant: preferences.variant.name(), opponent: preferences.opponent.name() }
}

fn game_view(visit: &Visit) -> GameView {
    let (game, reader) = (visit.current(), visit.seat());
    let (opening, first) = game.opening();
    let side = |seat: Seat| if seat == reader { "you" } else { "rival" };
    let (mut start, mut latest) = (None, [None, None]);
    for (turn, played) in game.moves() {
        if let Move::Take(source, stones) = played {
            start.get_or_insert(turn.position);
            latest = [
                latest[1].take(),
                Some(Take { by: side(turn.seat), from: from(turn.position, source), stones }),
            ];
        }
    }
    GameView {
        variant: first.position.variant().name(),
        opponent: visit.nimatron().map(Opponent::name),
        goal: goal(first.position.rules()),
        dice: opening
            .rolls()
            .last()
            .map(|rolls| [reader, reader.other()].map(|seat| rolls[seat as usize].0)),
        starter: side(first.seat),
        start: start.unwrap_or(game.position()).piles().to_vec(),
        piles: game.position().piles().to_vec(),
        takes: latest.into_iter().flatten().collect(),
        winner: game.winner().map(side),
        resigned: game.resigned().is_some(),
    }
}

fn sources(position: Position) -> impl Iterator<Item = SourceView> {
    position.sources().map(move |(source, most)| {
        let from = from(position, source);
        SourceView {
            typed: from.map_or("", |_| typed(source)),
            from,
            piles: source.piles().collect(),
            most,
        }
    })
}

/// One pile needs no name.
fn from(position: Position, source: Source) -> Option<&'static str> {
    (!position.variant().has_one_pile()).then(|| said(source))
}

fn variant_view(variant: Variant) -> VariantView {
    let (rules, (counts, largest)) = (Rules::usual(variant), variant.bounds());
    VariantView {
        name: variant.name(),
        goal: goal(rules),
        piles: counts.into_inner().into(),
        stones: [1, largest],
        take: rules.limit().map(|_| Rules::LIMITS.into_inner().into()),
        usual_take: rules.limit(),
        example: match variant {
            Variant::Classic | Variant::Misere => &[7],
            Variant::Wythoff => &[4, 6],
            Variant::Rows => &[3, 4, 5],
        },
    }
}
