//! The steps of a script that had no effect, and the likely cause of each.

mod misses;

use bevy::prelude::*;
use shatterbench_results::Event;
use shatterbench_scene::{Cause, Object, Scene, ScriptStep, StepKind};

use crate::playback::Objects;
use crate::recorder::{Outcome, Outcomes};
use crate::{Replay, Setup};

/// An entry of a scene's script that had no effect, for some of its copies or for all.
#[derive(Debug, Clone, PartialEq)]
pub struct IdleStep {
    /// As it is written, before repeats are written out.
    pub step: ScriptStep,
    /// The copies that had none.
    pub idle_copies: usize,
    /// All its copies.
    pub copies: usize,
    /// Why the first of them had none, and the way out.
    pub cause: String,
}

/// Ask once the scene's last frame has run.
pub fn idle_steps(replay: &Replay) -> Vec<IdleStep> {
    let world = replay.app.world();
    let (objects, outcomes) = (world.resource(), world.resource());
    let run =
        Inquest { world, setup: &replay.setup, scene: replay.scene(), objects, outcomes, events: replay.events() };
    let judge = |(step, copies): &(ScriptStep, std::ops::Range<usize>)| {
        let mut idle = copies.clone().map(|index| step.kind.at(index)).filter(|&copy| run.is_idle(copy));
        let cause = run.cause(idle.next()?);
        Some(IdleStep { step: *step, idle_copies: 1 + idle.count(), copies: copies.len(), cause })
    };
    replay.written_steps.iter().filter_map(judge).collect()
}

/// A finished run. Its steps are those of the scene with its repeats written out.
struct Inquest<'a> {
    world: &'a World,
    setup: &'a Setup,
    scene: &'a Scene,
    objects: &'a Objects,
    outcomes: &'a Outcomes,
    events: Vec<Event>,
}

impl Inquest<'_> {
    /// `None` if it never began.
    fn outcome(&self, step @ ScriptStep { kind, index }: ScriptStep) -> Option<Outcome> {
        match kind {
            StepKind::Press => self.scene.is_first_press(index).then_some(Outcome::Done),
            StepKind::Trigger if self.scene.triggers[index].cause(self.scene) == Cause::Collision => {
                self.outcomes.of_collisions_with(self.objects.named(&self.scene.triggers[index].object)?)
            }
            _ => self.outcomes.of_step(step),
        }
    }

    fn is_idle(&self, step: ScriptStep) -> bool {
        match self.outcome(step) {
            Some(Outcome::Done | Outcome::Pushed) => false,
            // It takes several cuts to free a block of a wall, and only the last shows.
            Some(Outcome::FreedNothing(_)) if step.kind == StepKind::Cut => {
                let own = &self.scene.cuts[step.index];
                !self.scene.cuts.iter().enumerate().any(|(index, cut)| {
                    let is_later = cut.object == own.object && (cut.frame(), index) > (own.frame(), step.index);
                    is_later && self.outcome(StepKind::Cut.at(index)) == Some(Outcome::Done)
                })
            }
            _ => true,
        }
    }

    fn object(&self, entity: Entity) -> Option<&Object> {
        self.objects.index_of(entity).map(|index| &self.scene.objects[index])
    }

    fn cause(&self, step: ScriptStep) -> String {
        let name = |entity| self.object(entity).map_or("object", |object| &object.name);
        match self.outcome(step) {
            None => self.why_not_begun(step),
            Some(Outcome::TooFine(object)) => format!(
                "it hit a piece of `{}` that cannot break again. Raise `fracture.max_depth`, or lower `fracture.min_size`",
                name(object)
            ),
            Some(Outcome::TooLate(object)) => {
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
                    StepKind::Cut => "Cut between a piece and the anchors",
                    StepKind::Blast => "Raise `energy_j`, or move it nearer",
                    _ => "Strike at a point on it, or raise `support.reach`",
                };
                format!("it freed no piece of `{}`, whose anchors still hold them all. {help}", name(object))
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
                    Cause::Never => "no `[[press]]` has its `key`. Add one".into(),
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
