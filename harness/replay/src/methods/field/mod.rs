//! Shatters a pane or a disc per pixel. docs/field.md gives the rules that the shader follows.

mod material;
mod paths;
mod screen;

use bevy::math::DVec3;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_fracture::{Axis, Pattern};

use crate::breakable::Shape;
use crate::flat::Flat;
use crate::script::{DrawnPieces, Playback};
use crate::{Abilities, Breakable, Impact, Method, Piece};

/// Every pixel tests every piece. Far more could keep a weak GPU busy until its driver resets it.
const MAX_PIECES: u32 = 1000;

pub(super) struct Field;

/// By the id of the stock.
#[derive(Resource, Default)]
struct Shapes(HashMap<usize, Flat>);

impl Shapes {
    fn of(world: &World) -> Result<&HashMap<usize, Flat>> {
        Ok(&world.get_resource::<Self>().ok_or("it draws only in the replay of a scene; use another method")?.0)
    }
}

impl Method for Field {
    fn name(&self) -> &str {
        "field"
    }

    fn description(&self) -> &str {
        "Draws the pieces of a pane or a disc per pixel, on the GPU; they cannot collide"
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            fractures_at_hit: true,
            breaks_only_flat_shapes: true,
            makes_no_bodies: true,
            works_on_gpu: true,
            max_pieces: Some(MAX_PIECES),
            ..default()
        }
    }

    fn set_up(&self, app: &mut App) {
        // A game that breaks things with it has no simulated time to draw by, and is told so.
        if !app.world().contains_resource::<Playback>() {
            return;
        }
        material::add_to(app);
        screen::add_to(app);
        app.init_resource::<Shapes>();
    }

    fn prepare(&self, world: &mut World, object: &Breakable) -> Result {
        if !Shapes::of(world)?.contains_key(&object.stock.id) {
            let flat = match &object.shape {
                Shape::Pane(pane) => Flat::of_box(pane),
                Shape::Solid(solid) => Flat::of_mesh(solid).ok_or("it is not a disc")?,
            };
            screen::spawn_stand_in(world, object, &flat);
            world.resource_mut::<Shapes>().0.insert(object.stock.id, flat);
        }
        Ok(())
    }

    fn fracture(&self, world: &mut World, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let whole = Shapes::of(world)?.get(&object.stock.id).ok_or("its shape was not prepared")?.clone();
        let mut recipe = object.recipe(Some(impact));
        recipe.hit = Some(whole.local(impact.position));
        if let Pattern::Splinters(Some(grain)) = &mut recipe.pattern {
            let along = whole.placement.rotation.as_dquat().inverse() * DVec3::AXES[*grain as usize];
            *grain = [Axis::X, Axis::Y, Axis::Z][along.abs().max_position()];
        }
        let cells = whole.pane.voronoi(&recipe)?;
        world.insert_resource(DrawnPieces { whole, cells, seed: impact.seed, draw: screen::spawn });
        Ok(Vec::new())
    }
}
