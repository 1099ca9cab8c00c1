//! Observes what comes of each step of the script.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RigidBody;
use shatterbench_destruction::{Breakable, Broke, Frozen, Loosened, Withstood};
use shatterbench_scene::{Scene, ScriptStep, StepKind};

use crate::playback::StepBegan;

/// The result of a step of the script. The variants are ordered by significance, and a step keeps the greatest that it
/// reaches. An `Entity` is the object that the step acted on.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Outcome {
    MetNothing,
    /// The step only moved a body that it could never have broken, which counts as an effect.
    Pushed,
    /// The step hit a piece that `max_depth` or `min_size` keeps from breaking.
    AtBreakLimit(Entity),
    BreakPending(Entity),
    /// The step hit with too little energy. `share` is the fraction of the object's break energy, and is the first
    /// field so that the ordering keeps the nearest miss.
    TooWeak {
        share: f64,
        energy_j: f32,
        object: Entity,
    },
    OnePiece(Entity),
    /// The step struck a supported object, and its bonds still hold every piece.
    FreedNothing(Entity),
    Done,
}

/// The outcome of each step so far. The maps are allocated for the whole script, so that they never grow inside a
/// frame.
#[derive(Resource)]
pub(crate) struct Outcomes {
    /// The agent of each step that has begun: the entity that the plugin's events name as their cause.
    agents: HashMap<ScriptStep, Option<Entity>>,
    by_agent: EntityHashMap<Outcome>,
    /// The agents of the shots.
    shots: EntityHashSet,
    /// The outcomes of collisions that no step caused, by the object that was struck.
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

    /// Returns a step's outcome, or `None` if the step never began.
    pub(crate) fn of_step(&self, step: ScriptStep) -> Option<Outcome> {
        self.agents.get(&step)?.map_or(Some(Outcome::Done), |agent| self.by_agent.get(&agent).copied())
    }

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

    fn note_beginning(began: On<StepBegan>, mut all: ResMut<Self>) {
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
        // Only a shot is meant to break the piece that it hits. A blast is also meant to throw loose pieces about.
        let is_ball = by.is_some_and(|by| all.shots.contains(&by));
        let outcome = match (is_piece && !is_ball, is_held) {
            (true, true) => Outcome::FreedNothing(object),
            (true, false) => Outcome::Pushed,
            _ if share < 1.0 && body.damage_j() > 0.0 && body.settings().min_damage_j <= Some(energy_j.into()) => {
                Outcome::Done
            }
            _ if share < 1.0 && (is_held || body.can_break()) => Outcome::TooWeak { share, energy_j, object },
            _ if is_held || body.can_break() => Outcome::BreakPending(object),
            _ if body.is_within_limits() => Outcome::Pushed,
            _ => Outcome::AtBreakLimit(object),
        };
        all.note(by, Some(object), outcome);
    }
}
