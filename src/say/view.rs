//! All that the game's page shows, as one value. The page is a function of the latest view, so it
//! takes no fact from the prose, and holds no rules.

use serde::Serialize;

use super::help::about;
use super::notation::{goal, said, summary, typed};
use super::questions::{asking, prompt_text};
use super::reply::{Prompt, Scene};
use crate::game::{BySeat, Game, Move, Opponent, Position, Rules, Seat, Source, Variant};
use crate::player::{Ability, Activity, Player, Question, Wish, Wishes};
use crate::text::Class;
use crate::visit::{EndedDuel, Invitation, Preferences, Setup, TIME_TO_MEND_A_SLIP};

/// Each command that the page may offer, under the word that the page knows it by.
const ABILITIES: [(&str, Ability); 8] = [
    ("hint", Ability::Hint),
    ("undo", Ability::Undo),
    ("resign", Ability::Resign),
    ("back", Ability::Back),
    ("practice", Ability::Practice),
    ("invite", Ability::Invite),
    ("name", Ability::Name),
    ("join", Ability::Join),
];

/// In each pair, the reader comes first.
#[derive(Default, Serialize)]
pub(super) struct View<'a> {
    /// The number by which an answer names this question.
    question: u32,
    /// The kind of question.
    asks: &'static str,
    /// The question as a terminal shows it.
    prompt: String,
    /// The question without its reminder of what to type.
    ask: String,
    mode: &'static str,
    name: Option<&'a str>,
    code: Option<String>,
    /// How often the visit has been resumed.
    generation: i64,
    class: Option<&'a str>,
    /// What the player has picked for the next own game.
    next: Picks,
    names: Option<[&'a str; 2]>,
    score: Option<[u64; 2]>,
    rival_away: bool,
    rival_said_yes: bool,
    /// Only in a duel. It is left out otherwise, to keep the usual message small.
    #[serde(skip_serializing_if = "Option::is_none")]
    duel: Option<DuelView>,
    /// The player's own, while it is open.
    invitation: Option<InvitationView<'a>>,
    /// The server is stopping, and this is the last game.
    stopping: bool,
    /// The commands that apply now, and `change` if a new variant or opponent would start at once.
    can: Vec<&'static str>,
    game: Option<GameView>,
    /// The least and the most stones for a pile that is to be chosen.
    sizes: Option<[u8; 2]>,
    sources: Vec<SourceView>,
    /// Only before a name.
    wishes: Option<WishesView<'a>>,
    /// Only before a name.
    menu: Option<Menu<'a>>,
}

#[derive(Default, Serialize)]
pub(super) struct Picks {
    variant: &'static str,
    opponent: &'static str,
}

/// How a duel ended. The view that comes with it is of whatever the player is in by now.
#[derive(Serialize)]
pub(super) struct DuelEnd {
    /// That of the invitation which began it.
    code: String,
    names: [String; 2],
    score: [u64; 2],
    left: Option<&'static str>,
    game: GameView,
}

#[derive(Serialize)]
struct DuelView {
    /// That of the invitation which began it.
    code: String,
    /// The latest game, in the words of an invitation to it.
    about: String,
    /// The same for the next game, if a player has changed it.
    next: Option<String>,
}

#[derive(Serialize)]
struct InvitationView<'a> {
    code: String,
    host: &'a str,
    about: String,
}

#[derive(Default, Serialize)]
struct WishesView<'a> {
    class: Option<&'a str>,
    practice: Option<SetupView>,
    join: Option<InvitationView<'a>>,
}

#[derive(Serialize)]
struct SetupView {
    /// What follows `/practice` to ask for the same, whatever variant has been picked.
    words: String,
    about: String,
}

#[derive(Serialize)]
struct GameView {
    variant: &'static str,
    opponent: Option<&'static str>,
    goal: String,
    take: Option<u8>,
    /// Whether these rules have a move that takes from two piles at once.
    takes_from_both: bool,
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
struct Menu<'a> {
    variants: [VariantView; Variant::ALL.len()],
    opponents: [OpponentView; Opponent::ALL.len()],
    keeps_games: bool,
    welcome: &'a [String],
    /// What a change of class does to a student's marks.
    changing_class: String,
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
    pub(super) fn of(prompt: &Prompt<'a>) -> Self {
        let view = match prompt.scene {
            Scene::Unnamed { preferences, wishes, keeps_games, welcome } => {
                Self::before_a_name(preferences, wishes, Menu::new(keeps_games, welcome))
            }
            Scene::Named { player, code, generation, stopping } => {
                let code = code.map(|code| code.to_string());
                Self { code, generation, stopping, ..Self::of_player(player, prompt.question) }
            }
        };
        let rival = view.names.map_or("a friend", |[_, rival]| rival);
        let (asks, sizes) = match prompt.question {
            Question::Name => ("name", None),
            Question::Turn(position) if position.is_bare() => {
                ("pile", Some(position.pile_sizes().into_inner().into()))
            }
            Question::Turn(_) => ("take", None),
            Question::Replay | Question::Again => ("again", None),
            Question::Wait if view.invitation.is_some() => ("friend", None),
            Question::Wait => ("rival", None),
        };
        Self {
            question: prompt.number,
            asks,
            sizes,
            prompt: prompt_text(prompt.question, rival).to_string(),
            ask: asking(prompt.question, rival).to_string(),
            ..view
        }
    }

    fn before_a_name(preferences: &Preferences, wishes: &'a Wishes, menu: Menu<'a>) -> Self {
        Self {
            mode: "own_game",
            next: Picks::new(preferences.variant, preferences.opponent),
            wishes: Some(wishes_view(wishes)),
            menu: Some(menu),
            ..Self::default()
        }
    }

    fn of_player(player: &'a Player, question: Question) -> Self {
        let visit = &player.visit;
        let seat = player.seat();
        let turn = player.game().and_then(Game::turn);
        let is_offered = |&(_, ability): &(&str, Ability)| {
            let is_turn = matches!(question, Question::Turn(_));
            player.may(ability).is_ok() && (ability != Ability::Hint || is_turn)
        };
        let abilities = ABILITIES.into_iter().filter(is_offered).map(|(word, _)| word);
        let view = Self {
            name: Some(visit.name.as_str()),
            class: visit.class.as_ref().map(Class::as_str),
            next: Picks::new(visit.preferences.variant, visit.preferences.opponent),
            names: Some(reader_first(player.names(), seat)),
            can: abilities.chain(player.may_change_game().then_some("change")).collect(),
            game: player.game().map(|game| game_view(game, seat, player.nimatron())),
            sources: turn.into_iter().flat_map(|turn| sources(turn.position)).collect(),
            ..Self::default()
        };
        match &player.activity {
            Activity::OwnGame => Self { mode: "own_game", score: Some(visit.score()), ..view },
            Activity::Practice(_) => Self { mode: "practice", ..view },
            Activity::Inviting(inviting) => {
                let invitation = Some(invitation_view(&inviting.invitation, Seat::Host));
                Self { mode: "invitation", names: None, invitation, ..view }
            }
            Activity::Duel(duel_seat) => Self {
                mode: "duel",
                score: Some(duel_seat.duel.score(seat)),
                rival_away: duel_seat.rival_away,
                rival_said_yes: duel_seat.rival_said_yes(),
                duel: Some(DuelView {
                    code: duel_seat.duel.code.shown(),
                    about: about_duel(duel_seat.duel.games.setup(), seat),
                    next: duel_seat.duel.next_setup.map(|setup| about_duel(setup, seat)),
                }),
                ..view
            },
        }
    }
}

impl<'a> Menu<'a> {
    fn new(keeps_games: bool, welcome: &'a [String]) -> Self {
        let variants = Variant::ALL.map(variant_view);
        let opponents = Opponent::ALL.map(|it| OpponentView { name: it.name(), about: about(it) });
        let changing_class = format!(
            "Your marks stay with the old class, unless you joined its lesson less than {} \
             minutes ago.",
            TIME_TO_MEND_A_SLIP.as_secs() / 60
        );
        Self { variants, opponents, keeps_games, welcome, changing_class }
    }
}

impl Picks {
    pub(super) fn new(variant: Variant, opponent: Opponent) -> Self {
        Self { variant: variant.name(), opponent: opponent.name() }
    }
}

impl DuelEnd {
    pub(super) fn of(&EndedDuel { ref duel, seat: reader }: &EndedDuel) -> Self {
        Self {
            code: duel.code.shown(),
            names: reader_first(duel.names.each_ref(), reader).map(|it| it.as_str().to_owned()),
            score: duel.score(reader),
            left: duel.left.map(|seat| side(seat, reader)),
            game: game_view(&duel.games.game, reader, None),
        }
    }
}

fn reader_first<T: Copy>(by_seat: BySeat<T>, reader: Seat) -> [T; 2] {
    [reader, reader.other()].map(|seat| by_seat[seat])
}

fn side(seat: Seat, reader: Seat) -> &'static str {
    if seat == reader { "you" } else { "rival" }
}

/// From a set position, who starts decides who can win.
fn about_duel(setup: Setup, reader: Seat) -> String {
    let starter = match setup.starter() {
        Some(seat) if seat == reader => "You start.",
        Some(_) => "Your friend starts.",
        None => "Dice decide who starts.",
    };
    format!("{} {starter}", summary(setup.rules(), setup.start()))
}

fn invitation_view(invitation: &Invitation, reader: Seat) -> InvitationView<'_> {
    InvitationView {
        code: invitation.code.shown(),
        host: invitation.host.as_str(),
        about: about_duel(invitation.setup(), reader),
    }
}

fn wishes_view(wishes: &Wishes) -> WishesView<'_> {
    let view = WishesView { class: wishes.class.as_ref().map(Class::as_str), ..Default::default() };
    match &wishes.side_game {
        Some(Wish::Practice(setup)) => WishesView { practice: Some(setup_view(*setup)), ..view },
        Some(Wish::Join(invitation)) => {
            WishesView { join: Some(invitation_view(invitation, Seat::Guest)), ..view }
        }
        Some(Wish::Invite(_)) | None => view,
    }
}

fn setup_view(setup: Setup) -> SetupView {
    let rules = setup.rules();
    let start = setup.start();
    let mut words = vec![rules.variant().name().to_owned()];
    if let Some(start) = start {
        words.extend(start.piles().iter().map(u8::to_string));
        words.extend(rules.limit().map(|limit| format!("take {limit}")));
    }
    if let Some(starter) = setup.starter() {
        words.push(if starter == Seat::HUMAN { "first" } else { "second" }.to_owned());
    }
    SetupView { words: words.join(" "), about: summary(rules, start) }
}

fn game_view(game: &Game, reader: Seat, opponent: Option<Opponent>) -> GameView {
    let (opening, first) = game.opening();
    let rules = first.position.rules();
    // The stones before the first take. The first move may only have chosen the pile.
    let mut start = None;
    let mut latest = [None, None];
    for (turn, played) in game.moves() {
        if let Move::Take(source, stones) = played {
            start.get_or_insert(turn.position);
            let from = from(turn.position, source);
            latest = [latest[1].take(), Some(Take { by: side(turn.seat, reader), from, stones })];
        }
    }
    GameView {
        variant: rules.variant().name(),
        opponent: opponent.map(Opponent::name),
        goal: goal(rules),
        take: rules.limit(),
        takes_from_both: rules.variant().sources().contains(&Source::BOTH),
        dice: opening.rolls().last().map(|&rolls| reader_first(rolls, reader).map(|roll| roll.0)),
        starter: side(first.seat, reader),
        start: start.unwrap_or(game.position()).piles().to_vec(),
        piles: game.position().piles().to_vec(),
        takes: latest.into_iter().flatten().collect(),
        winner: game.winner().map(|seat| side(seat, reader)),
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
    let rules = Rules::usual(variant);
    let (counts, largest) = variant.bounds();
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
