//! Enforces the [`Limits`]: breaks are deferred, sent to a background thread or computed ahead of the hit, and debris
//! is frozen or removed.

mod debris;
pub(crate) mod freezing;
pub(crate) mod guesses;
pub(crate) mod runaway;
pub(crate) mod spray;
pub(crate) mod waiting;

use bevy::prelude::*;

use crate::components::body::{Dislodged, Spraying};
use crate::dislodging::guide_dislodged;
use crate::schedule::add_before_rapier;
use crate::{DestructionSystems, Frozen, Limits};

pub(crate) fn add_to(app: &mut App) {
    app.init_resource::<Limits>()
        .init_resource::<runaway::SecondaryPieces>()
        .init_resource::<guesses::Guesses>()
        .init_resource::<waiting::WaitingBreaks>()
        .add_observer(spray::note_groups);
    add_before_rapier(app, |_, schedule| {
        let age = (debris::remove_debris, freezing::freeze).chain_ignore_deferred();
        let all = (
            guide_dislodged,
            spray::end_spraying,
            freezing::wake,
            age.run_if(|limits: Res<Limits>| limits.ages_debris()),
        );
        schedule.add_systems(all.chain_ignore_deferred().run_if(has_work).in_set(DestructionSystems::Debris));
    });
}

type NeedsUpkeep = Or<(With<Spraying>, With<Frozen>, With<Dislodged>)>;

/// Returns whether any debris system has work. An idle system still costs a microsecond, so they share this one
/// condition.
fn has_work(limits: Res<Limits>, needing_upkeep: Query<(), NeedsUpkeep>) -> bool {
    limits.ages_debris() || !needing_upkeep.is_empty()
}
