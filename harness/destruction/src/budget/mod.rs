//! Keeps to the [`Limits`]: breaks are put off or sent to the background, and debris is frozen or removed.

mod debris;
pub(crate) mod freezing;
pub(crate) mod runaway;
pub(crate) mod spray;
pub(crate) mod waiting;

use bevy::prelude::*;

use crate::components::body::Spraying;
use crate::schedule::add_before_rapier;
use crate::{DestructionSystems, Frozen, Limits};

pub(crate) fn add_to(app: &mut App) {
    app.init_resource::<Limits>()
        .init_resource::<runaway::SecondaryPieces>()
        .init_resource::<waiting::WaitingBreaks>()
        .add_observer(spray::note_groups);
    add_before_rapier(app, |_, schedule| {
        let age = (debris::remove_debris, freezing::freeze).chain().run_if(|limits: Res<Limits>| limits.ages_debris());
        schedule.add_systems((
            freezing::wake.run_if(any_with_component::<Frozen>).in_set(DestructionSystems::FindHits),
            (spray::end_spraying.run_if(any_with_component::<Spraying>), age)
                .chain()
                .in_set(DestructionSystems::Debris),
        ));
    });
}
