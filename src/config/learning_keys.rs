//! The rules for `difficulty` and `memory` that span several players.

use std::collections::HashMap;
use std::path;

use super::plan::Plan;

/// Refuses two learners with one memory, and learning keys in a tournament that they do not suit.
pub fn check(plan: &Plan) -> Result<(), String> {
    let Some(tournament) = &plan.tournament else { return Ok(()) };
    if tournament.relearn_every.is_some() && plan.learners().next().is_none() {
        return Err("`relearn_every` applies only to players with a `difficulty`".into());
    }
    let mut owners = HashMap::new();
    for (name, learning) in plan.learners() {
        let Some(file) = &learning.memory else { continue };
        if tournament.relearn_every.is_some() {
            return Err(format!(
                "`{name}` has a `memory`, but `relearn_every` makes learners forget; drop one of the two"
            ));
        }
        let place = file.canonicalize().or_else(|_| path::absolute(file));
        let owner = *owners.entry(place.unwrap_or_else(|_| file.clone())).or_insert(name);
        if owner != name {
            return Err(format!(
                "`{owner}` and `{name}` have the same `memory`, {}; give each learner its own",
                file.display()
            ));
        }
    }
    Ok(())
}
