use std::sync::Arc;

use bevy::prelude::*;

use super::batch::Batch;
use super::drawing::Drawing;
use super::palette::Palette;

/// How one piece is drawn.
#[derive(Debug, Clone)]
pub(crate) enum Drawn {
    Alone(Box<Drawing>),
    /// As the piece of this number.
    InBatch(Arc<Batch>, usize),
}

impl Drawn {
    pub(crate) fn triangles(&self) -> u32 {
        match self {
            Self::Alone(drawing) => drawing.triangles,
            Self::InBatch(batch, joint) => batch.extents[*joint].triangles as u32,
        }
    }

    /// Starts to draw each body.
    pub(crate) fn spawn(world: &mut World, palette: &Palette, bodies: &[Entity], drawn: &[Self]) {
        let (mut alone, mut batched) = (Vec::new(), Vec::with_capacity(bodies.len()));
        for (&body, drawn) in bodies.iter().zip(drawn) {
            match drawn {
                Self::Alone(drawing) => alone.push((body, &**drawing)),
                Self::InBatch(batch, joint) => batched.push((body, batch, *joint)),
            }
        }
        if !alone.is_empty() {
            world.insert_batch(alone.iter().map(|(body, drawing)| (*body, drawing.bundle(&palette.outside))));
            Drawing::spawn_children(world, alone.into_iter());
        }
        Batch::spawn(world, palette, batched.into_iter());
    }

    /// Moves meshes that were made in another world. `None` if one is not there.
    pub(crate) fn move_meshes<'a>(
        all: impl Iterator<Item = &'a mut Self>,
        from: &mut Assets<Mesh>,
        to: &mut Assets<Mesh>,
    ) -> Option<()> {
        let mut moved = |mesh: &Handle<Mesh>| Some(to.add(from.remove_untracked(mesh)?));
        let mut batches: Vec<[Arc<Batch>; 2]> = Vec::new();
        for drawn in all {
            match drawn {
                Self::Alone(drawing) => drawing.replace_meshes(&mut moved)?,
                Self::InBatch(batch, _) => {
                    let index = batches.iter().rposition(|[old, _]| Arc::ptr_eq(old, batch)).unwrap_or(batches.len());
                    if index == batches.len() {
                        let mut new = Batch::clone(batch);
                        new.layers.iter_mut().try_for_each(|(mesh, _)| moved(mesh).map(|new| *mesh = new))?;
                        batches.push([batch.clone(), Arc::new(new)]);
                    }
                    *batch = batches[index][1].clone();
                }
            }
        }
        Some(())
    }
}
