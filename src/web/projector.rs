//! The figures that the class board shows to anybody. They hold no marks.

use hyper::StatusCode;
use serde_json::{Value, json};

use super::http::{Reply, failure, reply};
use super::request::{class_tag, parameter};
use crate::game::{Opponent, Variant};
use crate::shared::Shared;
use crate::store::{GOAL, Standing};
use crate::visit::Doing;

/// Takes a `variant` and a `class`, both optional. `pages/standing.d.ts` describes the reply.
pub(super) async fn standing(shared: &Shared, query: &str) -> Reply {
    let usual = shared.settings.preferences;
    let variant = parameter(query, "variant").map_or(Some(usual.variant), |it| Variant::named(&it));
    let class = parameter(query, "class").map_or(Some(None), |tag| class_tag(&tag).map(Some));
    let (Some(variant), Some(class)) = (variant, class) else {
        return failure(StatusCode::BAD_REQUEST, "There is no such game or class tag.");
    };
    let read = match &shared.store {
        Some(store) => store.standing((variant, class.clone())).await,
        None => Some(Default::default()),
    };
    let doings: Vec<_> = class.iter().flat_map(|class| shared.visits.doings(class)).collect();
    let count = |wanted| doings.iter().filter(|&&doing| doing == wanted).count();

    // When the disk has not answered, the reply has no figures at all. Zeros would look like an
    // empty class, and the board would draw them in place of what it has.
    let mut answer = match &read {
        Some((standing, _)) => figures(standing),
        None => json!({}),
    };
    answer["fresh"] = json!(read.as_ref().is_some_and(|&(_, fresh)| fresh));
    answer["keeps_scores"] = json!(shared.store.is_some());
    answer["variant"] = json!(variant.name());
    answer["variants"] = json!(Variant::ALL.map(Variant::name));
    answer["opponent"] = json!(usual.opponent.name());
    answer["opponents"] = json!(Opponent::ALL.map(Opponent::name));
    answer["class"] = json!(class.as_ref().map(|class| class.as_str()));
    answer["goal"] = json!(GOAL);
    answer["playing"] = json!(shared.visits.playing(class.as_ref()));
    answer["practising"] = json!(count(Doing::Practice));
    answer["in_duels"] = json!(count(Doing::Duel));
    reply("application/json", answer.to_string())
}

/// The part of the reply that comes from the score file.
fn figures(standing: &Standing) -> Value {
    let best = standing
        .best
        .iter()
        .map(|run| json!({"rank": run.rank, "name": run.name, "best_run": run.best_run}));
    json!({
        "players": standing.players,
        "reached_goal": standing.reached_goal,
        "best": Vec::from_iter(best),
        "class_size": standing.class_size,
        "hidden": standing.hidden,
        "yet_to_start": standing.yet_to_start,
        "earlier_lessons": standing.has_only_earlier_lessons,
    })
}
