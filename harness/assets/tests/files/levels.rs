//! Files read as levels: each mesh once, with its instances, names and custom properties.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use serde_json::{Value, json};
use shatterbench_assets::{Instances, Level, LoadOptions, Model, PieceSet, Shape};
use shatterbench_fracture::Bounds;

use crate::fbx_file::{FbxFile, ROOT, property};
use crate::gltf_file::GltfFile;
use crate::support::{Folder, assert_near, assert_refused, assert_warns, obj_box, surfaces};

/// Returns a file with these nodes, whose mesh is the unit cube with normals and tangents. It has no scene, so every
/// node is read.
fn cubes(nodes: Value) -> GltfFile {
    let mut file = GltfFile::cube();
    let corners = crate::support::corners([-1.0; 3], [1.0; 3]);
    file.attribute("NORMAL", &corners.map(|corner| corner.map(|at| at / 3_f32.sqrt())));
    file.attribute("TANGENT", &corners.map(|[x, y, _]| [y / 2_f32.sqrt(), -x / 2_f32.sqrt(), 0.0, 1.0]));
    (file.json["nodes"], file.json["scenes"]) = (nodes, json!([]));
    file
}

fn level(name: &str, bytes: impl AsRef<[u8]>) -> Level {
    Level::read(Folder::new().write(name, bytes)).unwrap()
}

fn names(level: &Level) -> Vec<&str> {
    level.nodes.iter().map(|node| node.name.as_str()).collect()
}

fn solid_shape(level: &Level, names: &[&str]) -> Shape {
    let names: Vec<String> = names.iter().map(|name| name.to_string()).collect();
    level.shapes(&[(&names, Some(LoadOptions::default()))]).unwrap().remove(0)
}

/// Returns, for each node, the first node that has its shape.
fn originals(level: &Level) -> Vec<usize> {
    let mut instances = Instances::default();
    (0..level.nodes.len()).map(|node| instances.original_of(level, &[node])[0]).collect()
}

/// Checks that a shape at a pose is, vertex for vertex, what the reader of single nodes gives.
#[track_caller]
fn assert_same_surfaces(shape: &Shape, pose: DAffine3, expected: &Model) {
    assert_near(pose.matrix3.determinant(), 1.0);
    assert_eq!(surfaces(&shape.model).count(), surfaces(expected).count());
    for (own, expected) in surfaces(&shape.model).zip(surfaces(expected)) {
        assert_eq!((&own.triangles, own.normals.len()), (&expected.triangles, expected.normals.len()));
        let turned = |direction: glam::Vec3| (pose.matrix3 * direction.as_dvec3()).as_vec3();
        for (own, expected) in own.positions.iter().zip(&expected.positions) {
            assert!(pose.transform_point3(*own).abs_diff_eq(*expected, 1e-4), "{own} against {expected}");
        }
        assert!(own.normals.iter().zip(&expected.normals).all(|(own, it)| turned(*own).abs_diff_eq(*it, 1e-4)));
        let mut tangents = own.tangents.iter().zip(&expected.tangents);
        assert!(tangents.all(|(own, it)| turned(own.truncate()).extend(own.w).abs_diff_eq(*it, 1e-4)));
    }
}

#[test]
fn instances_share_a_shape_where_their_scale_is_equal_and_each_stands_as_in_the_file() {
    let matrix = |scale: [f64; 3], angle: f64| {
        let rotation = DQuat::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), angle);
        let matrix = DMat4::from_scale_rotation_translation(scale.into(), rotation, DVec3::new(angle, 7.0, -90.0));
        matrix.as_mat4().to_cols_array()
    };
    let scales = [[0.7; 3], [0.7; 3], [0.701; 3], [1.0, 2.0, 3.0], [1.0, 2.0, 3.0], [3.0, 2.0, 1.0]];
    let mirrored = [[-0.7, 0.7, 0.7], [0.7, 0.7, -0.7], [-0.7, -0.7, 0.7]];
    let node = |(scale, number): ([f64; 3], u8)| {
        let matrix = matrix(scale, f64::from(number));
        json!({ "name": number.to_string(), "mesh": 0, "matrix": matrix })
    };
    let mut nodes: Vec<Value> = scales.into_iter().chain(mirrored).zip(0..).map(node).collect();
    // A turned child of a stretched parent is sheared.
    nodes[3]["children"] = json!([9]);
    nodes.push(node(([1.0; 3], 9)));
    let (folder, file) = (Folder::new(), cubes(nodes.into()));
    let path = folder.write("level.glb", file.glb());
    let level = Level::read(&path).unwrap();
    assert_eq!((level.meshes.nodes.len(), originals(&level)), (1, vec![0, 0, 2, 3, 3, 5, 6, 6, 0, 9]));

    let whole = Model::read(&path).unwrap();
    let volumes = [0.343, 0.343, 0.701_f64.powi(3), 6.0, 6.0, 6.0, 0.343, 0.343, 0.343, 6.0];
    for (node, (original, volume)) in originals(&level).into_iter().zip(volumes).enumerate() {
        let (shape, mut expected) = (solid_shape(&level, &[&original.to_string()]), whole.clone());
        expected.nodes.retain(|it| it.name == node.to_string());
        assert_same_surfaces(&shape, level.pose_of(&[node]), &expected);
        assert_near(shape.solid.unwrap().volume(), volume);
        assert_eq!((shape.model.warnings, shape.model.routine_repairs), (vec![], vec![]));
    }
}

#[test]
fn groups_of_the_same_parts_share_a_shape() {
    let level = level(
        "chairs.glb",
        cubes(json!([
            { "name": "Chair", "children": [1] }, { "name": "Leg", "mesh": 0, "translation": [0.5, 0, 0] },
            { "name": "Turned", "children": [3], "translation": [9, 0, 0], "rotation": [0, 0.6, 0, 0.8] },
            { "name": "Leg2", "mesh": 0, "translation": [0.5, 0, 0] },
            { "name": "Other", "children": [5] }, { "name": "Leg3", "mesh": 0, "translation": [0.6, 0, 0] },
        ]))
        .glb(),
    );
    let mut instances = Instances::default();
    assert_eq!([0, 2, 4].map(|group| instances.original_of(&level, &[group, group + 1])), [[0, 1], [0, 1], [4, 5]]);
    assert_refused(level.shapes(&[(&["Chair".into()], None)]), &["`Chair` has no mesh of its own"]);
    assert_refused(level.shapes(&[(&["Lag".into()], None)]), &["no visible node `Lag`", "nearest first"]);
}

#[test]
fn every_node_gets_a_usable_name_of_its_own() {
    let long = "x".repeat(70);
    let given = ["Wall", "Wall", "Wall.001", "", " Door\n", &long, &long];
    let mut nodes = vec![json!({ "name": "Wall", "children": [1] })];
    nodes.extend(given.map(|name| json!({ "name": name, "mesh": 0 })));
    let (cut, numbered) = ("x".repeat(64), format!("{}.001", "x".repeat(60)));
    let expected = ["Wall.003", "Wall", "Wall.002", "Wall.001", "unnamed", "Door", &cut, &numbered];
    assert_eq!(names(&level("level.glb", cubes(nodes.into()).glb())), expected);
}

#[test]
fn what_a_player_does_not_see_is_no_node_of_a_level() {
    let level = level(
        "level.glb",
        cubes(json!([
            { "name": "Rock_LOD0", "mesh": 0 },
            { "name": "Rock_LOD1", "mesh": 0 },
            { "name": "UCX_Rock", "mesh": 0 },
            { "name": "Spare", "mesh": 0, "scale": [1e-5, 1e-5, 1e-5] },
            { "name": "Ghost", "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": false } } },
            { "name": "Lamp" },
        ]))
        .glb(),
    );
    assert_eq!(names(&level), ["Rock_LOD0"]);
    assert_warns(&level.meshes, "`Ghost` (hidden); `UCX_Rock` (collision); `Rock_LOD1` (lower level of detail)");
    assert_warns(&level.meshes, "`Spare` (hidden by a tiny scale)");
}

#[test]
fn each_gpu_instance_is_a_node_with_the_extras_of_its_own() {
    let mut file = cubes(json!([{ "name": "Rock", "mesh": 0, "extras": { "breakable": 1 } }]));
    let places = file.floats("VEC3", &[[0.0; 3], [5.0, 0.0, 0.0]]);
    file.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    let level = level("level.glb", file.glb());
    assert_eq!((names(&level), originals(&level)), (vec!["Rock", "Rock.001"], vec![0, 0]));
    assert_eq!((level.pose_of(&[1]).translation.x, &level.nodes[1].properties["breakable"]), (5.0, &json!(1)));
}

#[test]
fn a_skinned_and_morphed_node_stands_as_it_does_when_read_alone() {
    let mut file = GltfFile::full();
    file.json["nodes"][0]["translation"] = json!([30, 0, 0]);
    let level = level("level.glb", file.glb());
    let shape = solid_shape(&level, &["node 1"]);
    assert_same_surfaces(&shape, shape.pose, &file.read().unwrap());
    assert_eq!(level.meshes.materials[shape.materials[0]].name, "glaze");
}

#[test]
fn a_copy_of_a_mesh_is_an_instance_unless_it_looks_different() {
    let mut file = cubes((0..3).map(|mesh| json!({ "mesh": mesh, "translation": [3 * mesh, 0, 0] })).collect());
    let mesh = file.json["meshes"][0].clone();
    file.json["meshes"] = json!([mesh, mesh, mesh]);
    file.json["meshes"][2]["primitives"][0]["attributes"].as_object_mut().unwrap().remove("TANGENT");
    assert_eq!(originals(&level("level.glb", file.glb())), [0, 0, 2]);
}

#[test]
fn an_fbx_file_has_instances_and_properties_too() {
    let mut file = FbxFile::new();
    let own = "P: \"breakable\", \"Bool\", \"\", \"A+U\",1\nP: \"material\", \"KString\", \"\", \"U\", \"wood\"\n\
               P: \"fracture.pieces\", \"int\", \"Integer\", \"U\",9\nP: \"velocity\", \"Vector\", \"\", \"A+U\",1,2,3\n";
    file.cube("Crate", ROOT, own);
    file.cube("Crate.001", ROOT, &(property("Lcl Translation", "4,0,0") + &property("Lcl Rotation", "0,30,0")));
    file.cube("Wide", ROOT, &property("Lcl Scaling", "2,1,1"));
    let folder = Folder::new();
    let path = folder.write("level.fbx", file.text());
    let level = Level::read(&path).unwrap();
    assert_eq!((level.meshes.nodes.len(), originals(&level)), (1, vec![0, 0, 2]));
    let expected = Model::read_node(&path, Some("Crate.001")).unwrap();
    assert_same_surfaces(&solid_shape(&level, &["Crate"]), level.pose_of(&[1]), &expected);
    let properties =
        json!({ "breakable": true, "material": "wood", "fracture.pieces": 9, "velocity": [1.0, 2.0, 3.0] });
    assert_eq!(Value::from(level.nodes[0].properties.clone()), properties);
}

#[test]
fn a_mesh_whose_origin_says_nothing_of_its_place_is_placed_by_its_centre() {
    let boxes = [("Near", obj_box([0.0; 3], [1.0; 3])), ("Far", obj_box([500.0, 0.0, 0.0], [502.0, 2.0, 2.0]))];
    let flat = level("level.obj", boxes.map(|(name, faces)| format!("o {name}\n{faces}")).concat());
    assert_eq!([0, 1].map(|node| flat.pose_of(&[node]).translation), [DVec3::splat(0.5), DVec3::new(501.0, 1.0, 1.0)]);
    assert_eq!(solid_shape(&flat, &["Far"]).model.bounds().max, DVec3::ONE);

    let nodes = json!([{ "name": "Group", "children": [1] }, { "name": "Far", "mesh": 0, "translation": [50, 0, 0] }]);
    let tree = level("level.glb", cubes(nodes).glb());
    assert_eq!([&[0, 1][..], &[1]].map(|shape| tree.pose_of(shape).translation.x), [50.5, 50.0]);
}

#[test]
fn pieces_that_lie_where_a_node_does_get_its_coordinates() {
    let turned = json!([{ "name": "Crate", "mesh": 0, "translation": [5, 0, 0], "rotation": [0, 1, 0, 0] }]);
    let shape = solid_shape(&level("level.glb", cubes(turned).glb()), &["Crate"]);
    let halves = [4.0, 4.5].map(|x| format!("o {x}\n{}", obj_box([x, 0.0, -1.0], [x + 0.5, 1.0, 0.0])));
    let folder = Folder::new();
    let set =
        PieceSet::load_in(folder.write("halves.obj", halves.concat()), &shape.solid.unwrap(), shape.pose).unwrap();
    let Bounds { min, max, .. } = set.pieces[0].bounds();
    assert!(min.abs_diff_eq(DVec3::X * 0.5, 1e-6) && max.abs_diff_eq(DVec3::ONE, 1e-6), "{min} to {max}");
}

#[test]
fn a_transform_that_is_not_finite_is_refused_by_its_node() {
    let file = cubes(json!([{ "name": "Wall", "mesh": 0, "translation": [1e39, 0, 0] }]));
    assert_refused(Level::read(Folder::new().write("level.glb", file.glb())), &["`Wall`", "not finite"]);
}
