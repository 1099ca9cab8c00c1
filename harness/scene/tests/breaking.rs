//! Materials, meshes, cuts and the keys of `[fracture]`.

use shatterbench_fracture::{Axis, DVec2, DVec3, Pattern};
use shatterbench_scene::{Fracture, InputError, Materials, Override, Scene, Source, load_scene};

const SCENE: &str = "format = 1
duration_s = 3
camera = { position = [0, 0, 4], look_at = [0, 0, 0] }

[[object]]
name = 'slab'
box = [0.1, 2, 3]
breakable = true

[[object]]
name = 'vase'
mesh = 'vase.glb'
breakable = true
";

fn scene(more: &str, changes: &[&str]) -> Result<Scene, InputError> {
    let changes: Vec<Override> = changes.iter().map(|change| change.parse().unwrap()).collect();
    load_scene(&Source::built_in("shop", &format!("{SCENE}{more}")), &changes, &[])
}

/// Returns the fracture settings of the box and of the mesh, when both are made of this material.
fn fractures(material: &str, more: &str, changes: &[&str]) -> [Fracture; 2] {
    let [slab, vase] = ["slab", "vase"].map(|name| format!("object.{name}.material={material}"));
    let scene = scene(more, &[&[slab.as_str(), &vase], changes].concat()).unwrap();
    [0, 1].map(|index| scene.fracture_of(&scene.objects[index]))
}

#[test]
fn each_built_in_material_has_its_own_pattern() {
    assert_eq!(Materials::default().names().collect::<Vec<_>>(), ["ceramic", "concrete", "glass", "wood"]);
    for (material, on_box, on_mesh, box_axes, pieces) in [
        ("glass", Pattern::Crowded, Pattern::Radial, "yz", 15),
        ("ceramic", Pattern::Disc, Pattern::Disc, "yz", 5),
        ("concrete", Pattern::Chunks, Pattern::Chunks, "xyz", 15),
        ("wood", Pattern::Splinters(None), Pattern::Splinters(None), "xyz", 15),
    ] {
        let [slab, vase] = fractures(material, "", &[]);
        assert_eq!((slab.pattern, slab.axes.to_string(), slab.pieces), (on_box, box_axes.into(), pieces));
        assert_eq!((vase.pattern, vase.axes.to_string(), vase.pieces), (on_mesh, "xyz".into(), pieces));
    }
}

#[test]
fn an_objects_keys_come_before_the_scenes_and_those_before_the_materials() {
    let changes = [
        "fracture.pieces=15",
        "fracture.pattern=splinters",
        "fracture.grain=z",
        "object.vase.fracture={ pieces = 9, pattern = 'even' }",
    ];
    let [slab, vase] = fractures("ceramic", "", &changes);
    assert_eq!((slab.pieces, slab.pattern), (15, Pattern::Splinters(Some(Axis::Z))));
    assert_eq!((vase.pieces, vase.pattern), (9, Pattern::Even));
}

#[test]
fn a_scenes_material_starts_from_its_base() {
    let more = "[material.ice]\nbase = 'glass'\ndensity_kg_m3 = 917\npattern = 'chunks'\ninside.uv_scale = [2, 3]\n[material.wood]\nfriction = 0.1";
    let materials = scene(more, &[]).unwrap().materials;
    let [ice, glass, wood] = ["ice", "glass", "wood"].map(|name| materials.get(name).unwrap());
    assert_eq!((ice.density_kg_m3, ice.outside, ice.inside_uvs.scale), (917.0, glass.outside, DVec2::new(2.0, 3.0)));
    assert_eq!((wood.friction, wood.density_kg_m3), (0.1, 550.0));
    assert_eq!(fractures("ice", more, &[])[0].pattern, Pattern::Chunks);
}

#[test]
fn sites_listed_by_hand_set_the_pattern_and_the_count() {
    let [slab, _] =
        fractures("tile", "[material.tile]\nsites = [[0, 0], [0.1, 0.2], [0, 0, 0.3]]", &["fracture.pieces=50"]);
    let sites = vec![DVec3::ZERO, DVec3::new(0.1, 0.2, 0.0), DVec3::Z * 0.3];
    assert_eq!((slab.pieces, slab.pattern, slab.axes.to_string()), (3, Pattern::Authored(sites), "xyz".into()));
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    let cut = |keys: &str| format!("[[cut]]\ntime_s = 1\n{keys}");
    for (more, line, cause) in [
        ("box = [1, 1, 1]".into(), 12, "both a `box` and a `mesh`"),
        ("[[object]]\nname = 'none'".into(), 15, "has no shape"),
        ("[[object]]\nname = 'b'\nbox = [1, 1, 1]\nscale = 2".into(), 17, "`scale` is for a mesh"),
        ("scale = -1".into(), 14, "is -1"),
        ("material = 'stone'".into(), 14, "unknown material `stone`"),
        ("fracture.axes = 'xw'".into(), 14, "not a set of axes"),
        ("fracture.pattern = 'radail'".into(), 14, "radail"),
        ("fracture.sites = [[0, 0]]".into(), 14, "has 1 entries"),
        ("fracture.sites = [[0, 0], [1]]".into(), 14, "expected 2 or 3 numbers"),
        ("fracture.sites = [[0, 0], [0, 0, 0]]".into(), 14, "listed twice"),
        ("fracture = { pattern = 'even', sites = [[0, 0], [1, 1]] }".into(), 14, "both a pattern and"),
        ("[material.ice]\nbase = 'water'".into(), 15, "not a built-in material"),
        ("[material.ice]\ncolour = [255, 255, 255]".into(), 15, "is 255"),
        ("[material.ice]\ndensity = 900".into(), 15, "density"),
        ("velocity = [1, 0, 0]".into(), 14, "is fixed"),
        ("repeat = { count = 0, step = [1, 0, 0] }".into(), 14, "is 0"),
        ("repeat = { count = 2, step = [0, 0, 0] }".into(), 14, "in one place"),
        ("repeat = { count = 20000, step = [0.1, 0, 0] }".into(), 14, "20001 objects"),
        ("repeat = { count = 9, step = [1, 0, 0], per_row = 3 }".into(), 14, "both `per_row` and `row_step`"),
        (
            "repeat = { count = 2, step = [1, 0, 0] }\n[[object]]\nname = 'vase-2'\nbox = [1, 1, 1]".into(),
            14,
            "as another object is",
        ),
        ("support.anchors = ['slap']".into(), 14, "no fixed object is named `slap`"),
        ("[[trigger]]\nobject = 'vase'".into(), 15, "exactly one cause"),
        ("[[trigger]]\nobject = 'vase'\ntime_s = 3".into(), 16, "after the scene's last frame"),
        ("[[press]]\ntime_s = 1\nkey = 'b'".into(), 16, "no trigger has"),
        ("[limits]\nbreaks_per_frame = 0".into(), 15, "is 0"),
        (cut("object = 'vaze'\nnormal = [1, 0, 0]"), 16, "no breakable object"),
        (cut("object = 'vase'\nnormal = [0, 0, 0]"), 17, "no direction"),
    ] {
        let error = scene(&more, &[]).unwrap_err();
        assert!(error.cause.contains(cause) && error.place.contains(&format!(":{line}:")), "{more}\n{error}");
    }
}
