//! Checks that a method's abilities are enough for a scene.

use std::collections::HashSet;

use shatterbench_scene::{Form, Object, Scene};

use crate::files::Geometry;
use crate::flat::{Flat, MAX_THICKNESS_SHARE, is_flat};
use crate::{Method, ReplayError, SceneFiles};

/// Checks that the method can break every object that it is given. The error names the first that it cannot. `files`
/// must be this scene's.
pub fn check_fit(method: &dyn Method, scene: &Scene, files: &SceneFiles) -> Result<(), ReplayError> {
    let (abilities, cut, mut discs) = (method.abilities(), scene.cut_objects(), HashSet::new());
    for (object, mesh) in scene.objects.iter().zip(&files.meshes).filter(|(object, _)| breaks(method, object)) {
        let refuse = |cause: &str, help: &str| Err(unfit(method, scene, object, cause.into(), help.into()));
        if abilities.breaks_only_flat_shapes {
            let is_disc =
                |geometry: &Geometry| matches!(geometry, Geometry::Solid(solid) if Flat::of_mesh(solid).is_some());
            let shapes = format!(
                "it breaks a box, or a round mesh with no hole such as `built-in:plate`, that is at most \
                 {MAX_THICKNESS_SHARE} times as thick as it is wide; use another method for this scene"
            );
            match object.form() {
                Form::Box(size) if !is_flat(size.into()) => {
                    return refuse("this box is too thick to be a pane", &shapes);
                }
                // Objects of one form share their mesh, so only the first is looked at.
                form @ Form::Mesh(keys)
                    if discs.insert(form) && !mesh.as_ref().is_some_and(|mesh| is_disc(&mesh.geometry)) =>
                {
                    return refuse(&format!("the mesh {} is not a disc", keys.path.display()), &shapes);
                }
                _ => {}
            }
        }
        if abilities.makes_no_bodies && object.support.is_some() {
            return refuse("its pieces would have no bodies to support", "remove `support`, or use another method");
        }
        let is_cut = cut.contains(object.name.as_str());
        if is_cut && (abilities.makes_no_bodies || abilities.breaks_only_flat_shapes) {
            return refuse("it cannot follow a `[[cut]]`", "remove the cut, or use another method");
        }
    }
    check_piece_count(method, scene)
}

/// Checks that no object asks for more pieces than the method allows. This is the part of [`check_fit`] that needs no
/// files.
pub fn check_piece_count(method: &dyn Method, scene: &Scene) -> Result<(), ReplayError> {
    let Some(most) = method.abilities().max_pieces else { return Ok(()) };
    let breakables = scene.objects.iter().filter(|object| breaks(method, object));
    let mut counts = breakables.map(|object| (object, scene.fracture_of(object).pieces));
    counts.find(|(_, pieces)| *pieces > most).map_or(Ok(()), |(object, pieces)| {
        let cause = format!("{pieces} pieces are over its limit of {most}");
        Err(unfit(method, scene, object, cause, "lower `fracture.pieces`, or use another method".into()))
    })
}

/// Returns whether this method breaks the object, which must be breakable and not name another method as its own.
fn breaks(method: &dyn Method, object: &Object) -> bool {
    object.breakable && object.method.as_ref().is_none_or(|own| own == method.name())
}

fn unfit(method: &dyn Method, scene: &Scene, object: &Object, cause: String, help: String) -> ReplayError {
    let subject = format!("`{}` cannot break `{}` in the scene `{}`", method.name(), object.name, scene.name);
    ReplayError::Unfit { cause: format!("{subject}: {cause}"), help }
}
