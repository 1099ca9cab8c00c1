//! The two scenes that measure a prop's cost: one with the prop alone, and one with a crowd of copies. Both are the
//! scene of `--mesh`, cut down to its first shot.

use std::path::Path;

use anyhow::{Context, Result};
use shatterbench_fracture::DVec3;
use shatterbench_scene::{Aim, Form, SIZES, Scene, Shot, load_scene};

use crate::catalog::Catalog;
use crate::workload::{Selection, Workload, scene_of};

/// The time before the shot, which gives enough quiet frames for a median and for the engine to settle.
const QUIET_S: f64 = 0.25;
/// The time that a scene runs on after the pieces have had time to fall through the prop's diagonal. Pieces cost most
/// while they still touch each other, and can cost as much again when they land in a heap.
const AFTER_LANDING_S: f64 = 0.25;
const GRAVITY_M_S2: f64 = 9.81;
/// The number of copies in a crowd. It is enough to stand clear of one copy's noise, and near to what a frame can hold.
const CROWD: u32 = 8;
/// The distance between copies, as a multiple of the prop's diagonal.
const SPACING: f64 = 1.5;
/// The length of ground behind the first copy, as a multiple of the prop's diagonal.
const GROUND_BEHIND: f64 = 22.5;
/// The ground's side, as a multiple of the prop's diagonal. It has room for a hundred copies, so that `capacity` can
/// search the count.
const GROUND: f64 = 200.0;

/// The two scenes of one prop at one piece count.
pub(super) struct Scenes {
    pub alone: Workload,
    /// A row of copies, all in view and all hit in one frame.
    pub crowd: Workload,
}

impl Scenes {
    /// Returns the scenes for each of `counts`. `asked` has the prop as its mesh, and the user's overrides win over the
    /// generated ones.
    pub(super) fn of(asked: &Selection, counts: &[Option<u32>], catalog: &Catalog) -> Result<Vec<Self>> {
        let source = asked.asset.scene(&mut Vec::new())?.context("no mesh was given")?;
        let scene = load_scene(&source, &[], &catalog.method_names())?;
        let [alone, crowd] = overrides(&scene).context("the prop is not shot at a point")?;
        let scenes = |pieces: &Option<u32>| {
            let pieces = Vec::from_iter(pieces.map(|pieces| format!("fracture.pieces={pieces}")));
            let resolve = |own: &[String]| {
                Selection { overrides: [own, &pieces, &asked.overrides].concat(), ..asked.clone() }.resolve(catalog)
            };
            Ok(Self { alone: resolve(&alone)?, crowd: resolve(&crowd)? })
        };
        counts.iter().map(scenes).collect()
    }

    /// Returns the crowd's scene as TOML with absolute paths, so that it runs from any folder of this machine.
    pub(super) fn crowd_toml(&self) -> Result<String> {
        let record = self.crowd.scenes.first().context("there is no scene")?;
        let folder = self.crowd.folders.get(&record.name).map_or(Path::new(""), |folder| folder);
        let mut scene = scene_of(record.clone(), folder.into())?;
        for path in scene.paths_mut().filter(|path| !shatterbench_assets::is_built_in(path)) {
            *path = std::path::absolute(folder.join(&path))?;
        }
        Ok(scene.to_toml()?)
    }
}

/// Returns the overrides for the prop alone, and for its crowd.
fn overrides(scene: &Scene) -> Option<[Vec<String>; 2]> {
    let Shot { from, at: Aim::Point(at), speed, mass, radius, .. } = scene.shots.first()? else { return None };
    // The ground is as thick as the prop's diagonal is long.
    let Form::Box([_, size, _]) = scene.objects[scene.index_of("ground")?].form() else { return None };
    let target = DVec3::from(*at);
    let (back, range) = (DVec3::from(*from) - target).normalize_and_length();
    let back = back * size;
    let along = DVec3::Y.cross(back).normalize() * size;
    let shot = format!(
        "time_s = {QUIET_S:?}, from = {from:?}, at = {at:?}, speed = {speed:?}, mass = {mass:?}, radius = {radius:?}"
    );
    let fall_s = (2.0 * size / GRAVITY_M_S2).sqrt();
    let alone = vec![
        "description=\"One asset, shot once\"".into(),
        format!("duration_s={:?}", QUIET_S + range / speed + fall_s + AFTER_LANDING_S),
        format!("shot=[{{ {shot} }}]"),
    ];

    let side = (GROUND * size).min(*SIZES.end());
    let ground = along * (side / size / 2.0 - GROUND_BEHIND) - DVec3::Y * size / 2.0;
    // The camera looks down the row, so that no copy is culled however many there are.
    let [eye, look_at] =
        [target - along * 1.5 + back + DVec3::Y * size / 4.0, target + along * 3.0].map(|it| it.to_array());
    let crowd = vec![
        "description=\"A row of one asset, all shot at once\"".into(),
        "shot.0.each=asset".into(),
        "expect.all_break=true".into(),
        format!("object.asset.repeat={{ count = {CROWD}, step = {:?} }}", (along * SPACING).to_array()),
        format!("object.ground.box={:?}", [side, size, side]),
        format!("object.ground.position={:?}", ground.to_array()),
        format!("camera={{ position = {eye:?}, look_at = {look_at:?} }}"),
    ];
    Some([alone.clone(), [alone, crowd].concat()])
}
