//! Shatters a flat pane or a disc per pixel. docs/field.md gives the rules that the shader follows.

mod launch;
mod material;
mod proxy;
mod trajectories;

use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_destruction::{
    Abilities, Breakable, DestructionError, Fragile, Impact, Method, OnError, Piece, Prepared, Shape,
};
use shatterbench_fracture::{Axis, Pane, Pattern};

use crate::flat::Flat;
use crate::playback::Playback;

/// The most pieces in one break. Every pixel tests every piece, so far more could keep a weak GPU busy until its driver
/// resets it.
const MAX_PIECES: u32 = 1000;

pub(crate) struct Field;

impl Method for Field {
    fn name(&self) -> &str {
        "field"
    }

    fn description(&self) -> &str {
        "Draws the pieces of a pane or a disc per pixel, on the GPU; they cannot collide"
    }

    fn abilities(&self) -> Abilities {
        let mut abilities = Abilities::default();
        (abilities.fractures_at_hit, abilities.breaks_only_flat_shapes) = (true, true);
        (abilities.makes_no_bodies, abilities.works_on_gpu) = (true, true);
        abilities.max_pieces = Some(MAX_PIECES);
        abilities
    }

    fn set_up(&self, app: &mut App) {
        if app.world().contains_resource::<Playback>() {
            material::add_to(app);
            proxy::add_to(app);
        } else {
            app.add_observer(refuse_in_game);
        }
    }

    fn prepare(&self, object: &Breakable) -> Result<Prepared> {
        Ok(Prepared::default().with_data(match object.shape() {
            Shape::Pane(pane) => Flat::of_box(pane),
            Shape::Solid(solid) => Flat::of_mesh(solid).ok_or("it is not a disc")?,
        }))
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let whole: &Flat = object.prepared().data().ok_or("its shape was not prepared")?;
        let mut recipe = object.recipe(Some(impact));
        recipe.hit = Some(whole.to_pane(impact.position));
        if let Pattern::Splinters(Some(grain)) = &mut recipe.pattern {
            let along = whole.placement.rotation.as_dquat().inverse() * DVec3::AXES[*grain as usize];
            *grain = [Axis::X, Axis::Y, Axis::Z][along.abs().max_position()];
        }
        let volume_per_m2 = object.shape().volume() / whole.pane.outline().area();
        let particle = |cell: Pane| {
            let centroid = whole.placement.transform_point(cell.outline().centroid().as_vec2().extend(0.0));
            let volume = volume_per_m2 * cell.outline().area();
            Piece::particle(Shape::Pane(cell.into()), centroid.as_dvec3(), volume)
        };
        Ok(whole.pane.voronoi(&recipe)?.into_iter().map(particle).collect())
    }
}

/// Reports an error for an object that uses `field` outside a replay. The shader's clock is the replay's frame number,
/// which a game does not have.
fn refuse_in_game(added: On<Add, Breakable>, objects: Query<&Breakable>, mut commands: Commands) {
    let Some(object) = objects.get(added.entity).ok().filter(|it| it.prepared().data::<Flat>().is_some()) else {
        return;
    };
    let cause = "it draws only in the replay of a scene; use another method".into();
    let error = DestructionError::Method { object: object.name().into(), cause };
    commands.entity(added.entity).remove::<Fragile>();
    commands.queue(|world: &mut World| world.resource::<OnError>().0(world, error));
}
