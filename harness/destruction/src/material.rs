//! Handles to materials of any type, and the materials that a game has swapped on a prop.

use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::render_resource::Face;

/// A handle to a `StandardMaterial`, or to a material of the game's own type.
#[derive(Debug, Clone, PartialEq)]
pub struct AnyMaterial {
    /// The handle. It is `None` for a mesh that has no material, and so is not drawn.
    handle: Option<TypedHandle>,
    /// Whether the material draws triangles that are wound clockwise, as on a mirrored node of a glTF file.
    pub(crate) culls_front_faces: bool,
}

#[derive(Debug, Clone, PartialEq)]
enum TypedHandle {
    Standard(Handle<StandardMaterial>),
    Custom(ReflectedComponent),
}

/// A `MeshMaterial3d` of a type that is known only by reflection.
#[derive(Clone)]
struct ReflectedComponent {
    value: Arc<dyn Reflect>,
    access: ReflectComponent,
}

impl PartialEq for ReflectedComponent {
    fn eq(&self, other: &Self) -> bool {
        (*self.value).reflect_partial_eq((*other.value).as_partial_reflect()) == Some(true)
    }
}

impl fmt::Debug for ReflectedComponent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl From<Handle<StandardMaterial>> for AnyMaterial {
    fn from(handle: Handle<StandardMaterial>) -> Self {
        Self { handle: Some(TypedHandle::Standard(handle)), culls_front_faces: false }
    }
}

impl AnyMaterial {
    /// Returns the handle, if the material is a `StandardMaterial`.
    pub fn standard(&self) -> Option<&Handle<StandardMaterial>> {
        if let Some(TypedHandle::Standard(handle)) = &self.handle { Some(handle) } else { None }
    }

    pub(crate) fn is_custom(&self) -> bool {
        matches!(self.handle, Some(TypedHandle::Custom(_)))
    }

    pub(crate) fn is_missing(&self) -> bool {
        self.handle.is_none()
    }

    /// Returns whether both materials are the same asset, ignoring which faces they cull.
    pub(crate) fn is_same_asset(&self, other: &Self) -> bool {
        self.handle == other.handle
    }

    pub(crate) fn of(world: &World, entity: EntityRef) -> Self {
        let standard = entity.get::<MeshMaterial3d<StandardMaterial>>().map(|own| TypedHandle::Standard(own.0.clone()));
        Self {
            handle: standard.or_else(|| custom_of(world, entity).map(TypedHandle::Custom)),
            culls_front_faces: false,
        }
    }

    /// Returns this material as used on a mirrored mesh. A custom material's culling is unknown, so its pieces keep the
    /// winding that the mesh has on screen.
    pub(crate) fn mirrored(self, world: &World) -> Self {
        let standard = self.standard().and_then(|handle| world.get_resource::<Assets<StandardMaterial>>()?.get(handle));
        let culls_front_faces = self.is_custom() || standard.is_some_and(|it| it.cull_mode == Some(Face::Front));
        Self { culls_front_faces, ..self }
    }

    pub(crate) fn spawn<'w, Spawned: Bundle>(&self, world: &'w mut World, bundle: Spawned) -> EntityWorldMut<'w> {
        if let Some(handle) = self.standard() {
            return world.spawn((bundle, MeshMaterial3d(handle.clone())));
        }
        let mut entity = world.spawn(bundle);
        self.put_on(&mut entity);
        entity
    }

    pub(crate) fn put_on(&self, entity: &mut EntityWorldMut) {
        match &self.handle {
            Some(TypedHandle::Standard(handle)) => _ = entity.insert(MeshMaterial3d(handle.clone())),
            Some(TypedHandle::Custom(ReflectedComponent { value, access })) => {
                let registry = entity.resource::<AppTypeRegistry>().clone();
                access.insert(entity, (**value).as_partial_reflect(), &registry.read());
            }
            None => {}
        }
    }
}

/// Finds an entity's `MeshMaterial3d` of any type. Each `MaterialPlugin` registers that component for reflection.
fn custom_of(world: &World, entity: EntityRef) -> Option<ReflectedComponent> {
    let registry = world.resource::<AppTypeRegistry>().read();
    entity.archetype().components().iter().find_map(|&component| {
        let registration = registry.get(world.components().get_info(component)?.type_id()?)?;
        let is_material = registration.type_info().type_path_table().ident() == Some("MeshMaterial3d");
        let access = registration.data::<ReflectComponent>().filter(|_| is_material)?.clone();
        Some(ReflectedComponent { value: access.reflect(entity)?.reflect_clone().ok()?.into(), access })
    })
}

/// The materials that a game has replaced on a prop since it was prepared, each with its replacement.
#[derive(Debug, Clone, Default)]
pub(crate) struct MaterialSwaps(Option<Arc<[[AnyMaterial; 2]]>>);

impl MaterialSwaps {
    pub(crate) fn find(world: &World, meshes: &[(Entity, AnyMaterial)]) -> Self {
        let swap = |(mesh, old): &(Entity, AnyMaterial)| {
            let new = AnyMaterial::of(world, world.get_entity(*mesh).ok()?);
            (!new.is_same_asset(old)).then(|| [old.clone(), new])
        };
        let swaps: Vec<_> = meshes.iter().filter_map(swap).collect();
        Self((!swaps.is_empty()).then(|| swaps.into()))
    }

    pub(crate) fn apply<'a>(&'a self, material: &'a AnyMaterial) -> &'a AnyMaterial {
        let swap = self.0.iter().flat_map(|swaps| swaps.iter()).find(|[old, _]| old.is_same_asset(material));
        swap.map_or(material, |[_, new]| new)
    }
}
