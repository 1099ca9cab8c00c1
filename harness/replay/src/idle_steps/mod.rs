//! Finds the steps of a script that had no effect, and the likely cause of each.

mod misses;

use bevy::prelude::*;
use shatterbench_destruction::Abilities;
use shatterbench_results::Event;
use shatterbench_scene::{Cause, Object, Scene, ScriptStep, StepKind};

use crate::playback::Objects;
use crate::recorder::{Outcome, Outcomes};
use crate::{Replay, Setup};

/// An entry of a scene's script that had no effect, for some of its copies or for all.
#[derive(Debug, Clone, PartialEq)]
pub struct IdleStep {
    /// The step as the scene's text has it, before repeats are expanded.
    pub step: ScriptStep,
    /// The number of the step's copies that had no effect.
    pub idle_copies: usize,
    /// The total number of the step's copies.
    pub copies: usize,
    /// The reason that the first idle copy had no effect, and how to fix it.
    pub cause: String,
}

/// Returns the steps of the script that had no effect. Call it once the scene's last frame has run.
pub fn idle_steps(replay: &Replay) -> Vec<IdleStep> {
    let world = replay.app.world();
    let (objects, outcomes) = (world.resource(), world.resource());
    let run =
        FinishedRun { world, setup: &replay.setup, scene: replay.scene(), objects, outcomes, events: replay.events() };
    let judge = |(step, copies): &(ScriptStep, std::ops::Range<usize>)| {
        let rounds = if step.kind == StepKind::Shot { replay.burst_rounds[step.index] } else { 1 };
        let copies: Vec<_> = copies.clone().step_by(rounds).collect();
        let is_idle = |first: &&usize| (**first..**first + rounds).all(|index| run.is_idle(step.kind.at(index)));
        let idle: Vec<_> = copies.iter().filter(is_idle).map(|index| step.kind.at(*index)).collect();
        // A collision trigger allows each copy to break, and does not require that all do.
        let has_done_enough = run.awaits_collision(*idle.first()?) && idle.len() < copies.len();
        (!has_done_enough).then(|| IdleStep {
            step: *step,
            idle_copies: idle.len(),
            copies: copies.len(),
            cause: run.cause(idle[0]),
        })
    };
    replay.written_steps.iter().filter_map(judge).collect()
}

/// A finished run, as evidence of what each step did. Steps are indexed as in the expanded scene.
struct FinishedRun<'a> {
    world: &'a World,
    setup: &'a Setup,
    scene: &'a Scene,
    objects: &'a Objects,
    outcomes: &'a Outcomes,
    events: Vec<Event>,
}

impl FinishedRun<'_> {
    fn awaits_collision(&self, ScriptStep { kind, index }: ScriptStep) -> bool {
        kind == StepKind::Trigger && self.scene.triggers[index].cause(self.scene) == Cause::Collision
    }

    /// Returns a step's outcome, or `None` if the step never began.
    fn outcome(&self, step @ ScriptStep { kind, index }: ScriptStep) -> Option<Outcome> {
        match kind {
            StepKind::Press => self.scene.is_first_press(index).then_some(Outcome::Done),
            _ if self.awaits_collision(step) => {
                self.outcomes.of_collisions_with(self.objects.named(&self.scene.triggers[index].object)?)
            }
            _ => self.outcomes.of_step(step),
        }
    }

    fn is_idle(&self, step: ScriptStep) -> bool {
        match self.outcome(step) {
            Some(Outcome::Done | Outcome::Pushed) => false,
            Some(Outcome::FreedNothing(_)) if step.kind == StepKind::Cut => !self.helps_later_cut(step.index),
            // A cut does not divide pre-fractured pieces, but it does sever their bonds.
            Some(Outcome::MetNothing) if step.kind == StepKind::Cut => {
                let object = self.named(&self.scene.cuts[step.index].object);
                let parts_bonds = |it: &Object| it.support.is_some() && !self.abilities_for(it).fractures_at_hit;
                !(object.is_some_and(parts_bonds) && self.helps_later_cut(step.index))
            }
            Some(Outcome::AtBreakLimit(object)) => self.object(object).is_none_or(|object| {
                self.abilities_for(object).breaks_again || self.scene.fracture_of(object).prefab_depth > 0
            }),
            // A weak hit still counts if the object later broke in a collision, as when a ball knocks it off a shelf.
            Some(Outcome::TooWeak { object, .. }) if step.kind != StepKind::Trigger => {
                let is_loose = self.object(object).is_some_and(|object| object.dynamic);
                !(is_loose && self.outcomes.of_collisions_with(object) == Some(Outcome::Done))
            }
            _ => true,
        }
    }

    /// Returns whether a later cut of the same object had an effect. It takes several cuts to free a block of a wall,
    /// and only the last has a visible effect.
    fn helps_later_cut(&self, own_index: usize) -> bool {
        let own = &self.scene.cuts[own_index];
        self.scene.cuts.iter().enumerate().any(|(index, cut)| {
            let is_later = cut.object == own.object && (cut.frame(), index) > (own.frame(), own_index);
            is_later && self.outcome(StepKind::Cut.at(index)) == Some(Outcome::Done)
        })
    }

    fn abilities_for(&self, object: &Object) -> Abilities {
        self.setup.method_of(object).map(|method| method.abilities()).unwrap_or_default()
    }

    fn named(&self, name: &str) -> Option<&Object> {
        self.object(self.objects.named(name)?)
    }

    fn object(&self, entity: Entity) -> Option<&Object> {
        self.objects.index_of(entity).map(|index| &self.scene.objects[index])
    }

    fn cause(&self, step: ScriptStep) -> String {
        let name = |entity| self.object(entity).map_or("object", |object| &object.name);
        match self.outcome(step) {
            None => self.why_not_begun(step),
            Some(Outcome::AtBreakLimit(object)) => format!(
                "it hit a piece of `{}` that cannot break again. Raise `fracture.max_depth`, or lower `fracture.min_size`",
                name(object)
            ),
            Some(Outcome::BreakPending(object)) => {
                format!("`{}` was already waiting to break when it was hit. Put this step later", name(object))
            }
            Some(Outcome::TooWeak { share, energy_j, object }) => {
                self.too_weak(step.kind, share, energy_j.into(), object)
            }
            Some(Outcome::OnePiece(object)) => format!(
                "`{}` broke into one piece. Put at least two `sites` inside it, or widen `fracture.radius`",
                name(object)
            ),
            Some(Outcome::FreedNothing(object)) => {
                let help = match step.kind {
                    StepKind::Cut => "Cut between a piece and what holds it",
                    StepKind::Blast => "Raise `energy_j`, or move it nearer",
                    _ => "Strike at a point on it, or raise `support.reach`",
                };
                format!("it freed no piece of `{}`, whose bonds still hold them all. {help}", name(object))
            }
            Some(Outcome::MetNothing | Outcome::Pushed | Outcome::Done) => self.why_missed(step),
        }
    }

    fn too_weak(&self, kind: StepKind, share: f64, energy_j: f64, object: Entity) -> String {
        let (name, needed_j) = self.object(object).map_or(("object", energy_j / share), |object| {
            (&*object.name, self.scene.material_of(object).break_energy_j)
        });
        let (blow, help) = match kind {
            StepKind::Shot => ("its ball hit", "Raise `speed` or `mass`"),
            StepKind::Blast => ("it reached", "Raise `energy_j`, move it nearer"),
            _ => ("the hardest collision struck", "Make it faster"),
        };
        let energy_j = three_digits(energy_j);
        format!(
            "{blow} `{name}` with {energy_j} J, and that takes {needed_j} J to break. {help}, or lower the material's \
             `break_energy_j`"
        )
    }

    fn why_not_begun(&self, ScriptStep { kind, index }: ScriptStep) -> String {
        match kind {
            StepKind::Press => "an earlier press has fired this key's triggers, which fire once. Remove it".into(),
            StepKind::Drag => {
                let object = &self.scene.drags[index].object;
                format!("`{object}` had no loose body to take hold of. Make it `dynamic`, or break it first")
            }
            StepKind::Trigger => {
                let trigger = &self.scene.triggers[index];
                let why = match trigger.cause(self.scene) {
                    Cause::Never => "no `[[press]]` has its `key`, which then works only in `view`. Add one".into(),
                    Cause::Entry(_, None) => "no moving body's centre entered its `volume`. Move or widen that".into(),
                    Cause::Entry(_, Some(by)) => {
                        format!("the centre of `{by}`, while whole, never entered its `volume`. Move or widen that")
                    }
                    _ => format!(
                        "`{}` ran into nothing hard enough while it could break; a ball does not count. Give it or \
                         another object a `velocity`, or raise `duration_s`",
                        trigger.object
                    ),
                };
                format!("it never fired: {why}")
            }
            StepKind::Shot | StepKind::Cut | StepKind::Blast => "the run ended before its time".into(),
        }
    }
}

fn three_digits(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
