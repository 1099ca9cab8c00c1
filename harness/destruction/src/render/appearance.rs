//! The components that choose a mesh's cameras and shadows. Bevy does not pass them down a hierarchy.

use bevy::camera::visibility::RenderLayers;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::prelude::*;

use crate::AnyMaterial;

pub(super) type AppearanceBundle = (RenderLayers, NotShadowCaster, NotShadowReceiver);
pub(super) type AppearanceData = (Option<&'static RenderLayers>, Has<NotShadowCaster>, Has<NotShadowReceiver>);

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Appearance {
    layers: Option<RenderLayers>,
    casts_no_shadow: bool,
    receives_no_shadow: bool,
}

impl Appearance {
    pub(super) fn new((layers, casts_no_shadow, receives_no_shadow): (Option<&RenderLayers>, bool, bool)) -> Self {
        Self { layers: layers.cloned(), casts_no_shadow, receives_no_shadow }
    }

    pub(super) fn matches(&self, data: (Option<&RenderLayers>, bool, bool)) -> bool {
        (self.layers.as_ref(), self.casts_no_shadow, self.receives_no_shadow) == data
    }

    /// Returns a body's own appearance. If that is the default, it returns that of the first of these meshes which
    /// still exists.
    pub(crate) fn of(world: &World, body: Entity, meshes: &[(Entity, AnyMaterial)]) -> Self {
        let of =
            |entity: Entity| Some(Self::new(world.get_entity(entity).ok()?.get_components::<AppearanceData>().ok()?));
        let own = of(body).filter(|own| *own != Self::default());
        own.or_else(|| meshes.iter().find_map(|(mesh, _)| of(*mesh))).unwrap_or_default()
    }

    pub(super) fn put_on(&self, world: &mut World, entity: Entity) {
        if let Some(layers) = &self.layers {
            world.entity_mut(entity).insert(layers.clone());
        }
        if self.casts_no_shadow {
            world.entity_mut(entity).insert(NotShadowCaster);
        }
        if self.receives_no_shadow {
            world.entity_mut(entity).insert(NotShadowReceiver);
        }
    }
}
