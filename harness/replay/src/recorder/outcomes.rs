//! Observes what comes of each step of the script.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RigidBody;
use shatterbench_destruction::{Breakable, Broke, Frozen, Loosened, Withstood};
use shatterbench_scene::{Scene, ScriptStep, StepKind};

use crate::playback::Began;

/// The most telling thing that a step has done, from the least to the most. Each names an object.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Outcome {
    MetNothing,
    /// It only moved what it could never have broken, which is an effect.
    Pushed,
    /// It met a piece that `max_depth` or `min_size` keeps from breaking.
    TooFine(Entity),
    /// It met a body whose break was already waiting.
    TooLate(Entity),
    /// `share` is of the energy that the object takes, and comes first so that the nearest miss is kept.
    TooWeak {
        share: f64,
        energy_j: f32,
        object: Entity,
    },
    OnePiece(Entity),
    FreedNothing(Entity),
    Done,
}

/// It has room for the whole script, so that it never allocates inside a frame.
#[derive(Resource)]
pub(crate) struct Outcomes {
    agents: HashMap<ScriptStep, Option<Entity>>,
    by_agent: EntityHashMap<Outcome>,
    /// The agents of the shots.
    shots: EntityHashSet,
    /// By the object that was run into.
    of_collisions: EntityHashMap<Outcome>,
}

impl Outcomes {
    pub(super) fn add_to(app: &mut App, scene: &Scene) {
        let steps = scene.steps().len();
        app.insert_resource(Self {
            agents: HashMap::with_capacity(steps),
            by_agent: EntityHashMap::with_capacity(steps),
            shots: EntityHashSet::with_capacity(scene.shots.len()),
            of_collisions: EntityHashMap::with_capacity(scene.objects.len()),
        })
        .add_observer(Self::note_beginning)
        .add_observer(Self::note_break)
        .add_observer(Self::note_blow)
        .add_observer(|it: On<Loosened>, mut all: ResMut<Self>| all.note(it.by, Some(it.object), Outcome::Done));
    }

    /// `None` if it never began.
    pub(crate) fn of_step(&self, step: ScriptStep) -> Option<Outcome> {
        self.agents.get(&step)?.map_or(Some(Outcome::Done), |agent| self.by_agent.get(&agent).copied())
    }

    /// Each step that has begun with an agent, and that agent.
    pub(crate) fn agents(&self) -> impl Iterator<Item = (ScriptStep, Entity)> {
        self.agents.iter().filter_map(|(step, agent)| Some((*step, (*agent)?)))
    }

    pub(crate) fn of_collisions_with(&self, object: Entity) -> Option<Outcome> {
        self.of_collisions.get(&object).copied()
    }

    fn note(&mut self, by: Option<Entity>, object: Option<Entity>, outcome: Outcome) {
        let so_far = match (by.and_then(|by| self.by_agent.get_mut(&by)), object) {
            (Some(so_far), _) => so_far,
            (None, Some(object)) if by.is_some() => self.of_collisions.entry(object).or_insert(outcome),
            (None, _) => return,
        };
        if outcome > *so_far {
            *so_far = outcome;
        }
    }

    fn note_beginning(began: On<Began>, mut all: ResMut<Self>) {
        all.agents.insert(began.step, began.agent);
        all.by_agent.extend(began.agent.map(|agent| (agent, Outcome::MetNothing)));
        all.shots.extend(began.agent.filter(|_| began.step.kind == StepKind::Shot));
        all.note(began.prompted_by, None, Outcome::Done);
    }

    fn note_break(broke: On<Broke>, bodies: Query<&RigidBody>, mut all: ResMut<Self>) {
        let object = broke.breakable.object();
        let stands = |piece: &Entity| bodies.get(*piece) == Ok(&RigidBody::Fixed);
        let outcome = if broke.pieces.len() + broke.particles.len() <= 1 {
            Outcome::OnePiece(object)
        } else if broke.breakable.has_support() && broke.pieces.iter().all(stands) {
            Outcome::FreedNothing(object)
        } else {
            Outcome::Done
        };
        all.note(broke.by, Some(object), outcome);
    }

    fn note_blow(
        blow: On<Withstood>,
        bodies: Query<(&Breakable, Option<&RigidBody>, Has<Frozen>)>,
        mut all: ResMut<Self>,
    ) {
        let Withstood { by, energy_j, .. } = *blow;
        let Ok((body, body_type, is_frozen)) = bodies.get(blow.body) else {
            return all.note(by, None, Outcome::Pushed);
        };
        let (object, share) = (body.object(), f64::from(energy_j) / body.settings().break_energy_j);
        let is_piece = body.depth() > 0;
        let is_held = is_piece && body_type != Some(&RigidBody::Dynamic) && !is_frozen;
        // A ball is aimed, where a blast throws whatever lies about.
        let is_ball = by.is_some_and(|by| all.shots.contains(&by));
        let outcome = match (is_piece && !is_ball, is_held) {
            (true, true) => Outcome::FreedNothing(object),
            (true, false) => Outcome::Pushed,
            _ if share < 1.0 && body.damage_j() > 0.0 && body.settings().min_damage_j <= Some(energy_j.into()) => {
                Outcome::Done
            }
            _ if share < 1.0 && (is_held || body.can_break()) => Outcome::TooWeak { share, energy_j, object },
            _ if is_held || body.can_break() => Outcome::TooLate(object),
            _ if body.is_within_limits() => Outcome::Pushed,
            _ => Outcome::TooFine(object),
        };
        all.note(by, Some(object), outcome);
    }
}
