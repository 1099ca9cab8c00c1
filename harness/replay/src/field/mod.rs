//! Shatters a pane or a disc per pixel. docs/field.md gives the rules that the shader follows.

mod material;
mod paths;
mod screen;

use bevy::math::DVec3;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_destruction::{Abilities, Breakable, DrawnPieces, Impact, Launch, Method, Piece, Shape};
use shatterbench_fracture::{Axis, Pattern};

use crate::flat::Flat;
use crate::playback::Playback;

/// Every pixel tests every piece. Far more could keep a weak GPU busy until its driver resets it.
const MAX_PIECES: u32 = 1000;

pub(crate) struct Field;

/// By the objects' kinds.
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
        let mut abilities = Abilities::default();
        (abilities.fractures_at_hit, abilities.breaks_only_flat_shapes) = (true, true);
        (abilities.makes_no_bodies, abilities.works_on_gpu) = (true, true);
        abilities.max_pieces = Some(MAX_PIECES);
        abilities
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
        if !Shapes::of(world)?.contains_key(&object.kind()) {
            let flat = match object.shape() {
                Shape::Pane(pane) => Flat::of_box(pane),
                Shape::Solid(solid) => Flat::of_mesh(solid).ok_or("it is not a disc")?,
            };
            screen::spawn_stand_in(world, object, &flat);
            world.resource_mut::<Shapes>().0.insert(object.kind(), flat);
        }
        Ok(())
    }

    fn fracture(&self, world: &mut World, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let whole = Shapes::of(world)?.get(&object.kind()).ok_or("its shape was not prepared")?.clone();
        let mut recipe = object.recipe(Some(impact));
        recipe.hit = Some(whole.local(impact.position));
        if let Pattern::Splinters(Some(grain)) = &mut recipe.pattern {
            let along = whole.placement.rotation.as_dquat().inverse() * DVec3::AXES[*grain as usize];
            *grain = [Axis::X, Axis::Y, Axis::Z][along.abs().max_position()];
        }
        let cells = whole.pane.voronoi(&recipe)?;
        world.insert_resource(DrawnPieces { whole: whole.pane, placement: whole.placement, cells, draw });
        Ok(Vec::new())
    }
}

fn draw(world: &mut World, object: &Breakable, pieces: &DrawnPieces, launch: &Launch) {
    let whole = world.resource::<Shapes>().0[&object.kind()].clone();
    screen::spawn(world, object, &whole, pieces, launch);
}
