//! Makes a thumbnail of each prop by cutting up one picture of many, because a renderer takes far longer to start than
//! to draw.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shatterbench_assets::{Model, is_built_in};
use shatterbench_fracture::DVec3;
use shatterbench_report::cut_contact_sheet;
use shatterbench_results::Renderer;
use shatterbench_scene::{Source, load_scene};

use crate::catalog::{self, Catalog};
use crate::mesh_scene::quoted;
use crate::protocol::Assignment;
use crate::runner::Launcher;
use crate::workload::convert;

/// The most props on one sheet, whose meshes and textures are all in memory at once.
pub(super) const MAX_PROPS: usize = 64;
/// The side of each prop's square on the sheet.
const SQUARE_PIXELS: u32 = 128;
/// Half of the field of view of Bevy's camera, in radians.
const HALF_VIEW: f64 = std::f64::consts::FRAC_PI_8;
/// A prop's diagonal, as a share of its square's side. Perspective stretches a prop at the sheet's edge by a sixth.
const PROP_SIZE: f64 = 0.85;
/// The direction from the sheet to the camera.
const TO_CAMERA: DVec3 = DVec3::new(0.5, 0.55, 1.0);

/// Returns a PNG file for each mesh. `method` can be any in the catalog, since nothing breaks.
pub(super) fn draw(
    meshes: &[&Path],
    node: Option<&str>,
    (method, renderer): (&str, Renderer),
    launcher: &Launcher,
    catalog: &Catalog,
) -> Result<Vec<Vec<u8>>> {
    let columns = (meshes.len() as f64).sqrt().ceil() as u32;
    let text = scene_text(meshes, node, columns)?;
    let source = Source::generated("the scene of pictures".into(), "pictures".into(), text, PathBuf::new());
    let scene = load_scene(&source, &[], &catalog.method_names())?;
    let mut profile = catalog::profile(Path::new("native"), &[])?;
    (profile.resolution, profile.msaa, profile.shadows) = ([columns * SQUARE_PIXELS; 2], 4, false);

    let (scene, profile, method) = (convert(&scene)?, convert(&profile)?, method.into());
    let mut worker = launcher.start()?;
    let (folder, places) = Default::default();
    worker.load_film(Assignment { scene, profile, method, renderer, seed: 1, core: None, folder, places })?;
    Ok(cut_contact_sheet(&worker.draw(0)?, columns, meshes.len() as u32)?)
}

/// Returns a scene in which the props hang in a plane that faces the camera, each in the middle of a square of one
/// metre.
fn scene_text(meshes: &[&Path], node: Option<&str>, columns: u32) -> Result<String> {
    let (half_side, back) = (f64::from(columns) / 2.0, TO_CAMERA.normalize());
    let right = DVec3::Y.cross(back).normalize();
    let camera = back * half_side / HALF_VIEW.tan();
    let mut text = format!(
        "format = 1\nduration_s = 0.1\ncamera = {{ position = {:?}, look_at = [0, 0, 0] }}\n",
        camera.to_array()
    );
    for (index, mesh) in (0..).zip(meshes) {
        let bounds = Model::read_node(mesh, node)?.bounds();
        let [x, y] = [index % columns, index / columns].map(|place| f64::from(place) + 0.5 - half_side);
        let position = right * x - back.cross(right) * y;
        // Each prop is turned so that the camera sees it from the same angle as the middle one, with its broad side in
        // front.
        let bearing = |way: DVec3| way.x.atan2(way.z).to_degrees();
        let is_sideways = bounds.size().z > 2.0 * bounds.size().x;
        let turn = bearing(camera - position) - bearing(back) - if is_sideways { 90.0 } else { 0.0 };
        let path = if is_built_in(mesh) { mesh.into() } else { std::path::absolute(mesh)? };
        text += &format!(
            "[[object]]\nname = \"{index}\"\nmesh = {}\nscale = {:?}\norigin = {:?}\nposition = {:?}\nrotation_deg = [0, {turn:?}, 0]\n",
            quoted(path.to_str().with_context(|| format!("{}: the path is not Unicode", path.display()))?)?,
            PROP_SIZE / bounds.diagonal(),
            bounds.centre().to_array(),
            position.to_array()
        );
        if let Some(node) = node {
            text += &format!("node = {}\n", quoted(node)?);
        }
    }
    Ok(text)
}
