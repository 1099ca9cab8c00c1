use glam::DVec3;
use serde_json::json;
use shatterbench_assets::{Asset, AssetError, BakedPiece, LoadOptions, PieceSet, write_glb};
use shatterbench_fracture::Solid;

use crate::gltf_file::GltfFile;
use crate::support::*;

type Block = ([f32; 3], [f32; 3]);

const WHOLE: Block = ([0.0; 3], [4.0, 2.0, 1.0]);
const HALVES: [Block; 2] = [([0.0; 3], [1.0, 2.0, 1.0]), ([1.0, 0.0, 0.0], [4.0, 2.0, 1.0])];

fn objects(blocks: &[Block]) -> String {
    blocks.iter().enumerate().map(|(number, &(min, max))| format!("o cell{number}\n{}", obj_box(min, max))).collect()
}

fn whole(blocks: &[Block]) -> Solid {
    Asset::load(Folder::new().write("whole.obj", objects(blocks)), Default::default()).unwrap().solid
}

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<PieceSet, AssetError> {
    PieceSet::load(Folder::new().write(name, bytes), &whole(&[WHOLE]))
}

#[track_caller]
fn assert_volumes(set: &PieceSet, expected: &[f64]) {
    assert_eq!(set.pieces.len(), expected.len());
    set.pieces.iter().zip(expected).for_each(|(piece, &volume)| assert_near(piece.volume(), volume));
}

#[test]
fn all_nodes_make_one_solid_and_a_routine_repair_is_no_warning() {
    let inward = ascii_stl("a", [4.0, 5.0, 5.0], [3.0, 7.0, 7.0]);
    let asset =
        Asset::load(Folder::new().write("a.stl", ascii_stl("b", WHOLE.0, WHOLE.1) + &inward), Default::default())
            .unwrap();
    assert_near(asset.solid.volume(), 12.0);
    assert_eq!((asset.solid.part_count(), asset.repairs.len()), (2, 1));
    assert_eq!(asset.model.warnings, [""; 0]);
    assert!(asset.model.routine_repairs.concat().contains("inward"));
}

#[test]
fn a_guess_is_a_warning_that_names_its_node_and_the_flag() {
    let folder = Folder::new();
    let mut lidless = obj_box([5.0, 0.0, 0.0], [6.0, 1.0, 1.0]);
    lidless.truncate(lidless.rfind("f ").unwrap());
    let path =
        folder.write("a.obj", format!("o tub\n{lidless}o flag\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf -4 -3 -2 -1\n"));
    let Asset { model, solid, .. } = Asset::load(&path, LoadOptions::default()).unwrap();
    assert_near(solid.volume(), 1.0 + 4.0 * 0.02);
    assert_warns(&model, "a.obj: `flag`: gave 1 sheet a thickness of 0.020. --thickness");
    let all = [model.warnings, model.routine_repairs].concat();
    assert!(all.len() == 2 && all.concat().contains("capped 1 open rim"), "{all:?}");
    let walls = Asset::load(&path, LoadOptions { thickness: Some(0.1), ..LoadOptions::default() }).unwrap();
    assert_near(walls.solid.volume(), 0.4 + 1.1 * 1.1 * 1.05 - 0.9 * 0.9 * 0.95);
}

#[test]
fn an_open_piece_is_closed_and_named() {
    let mut open = objects(&HALVES);
    open.truncate(open.rfind("f ").unwrap());
    let set = load("a.obj", open).unwrap();
    assert_volumes(&set, &[2.0, 6.0]);
    assert!(set.model.warnings.is_empty() && set.model.routine_repairs[0].contains("`cell1` (closed 1 small hole"));
}

#[test]
fn a_sheet_in_a_piece_is_a_guess_unless_it_is_a_sliver() {
    let with_sheet = |width: f64| {
        let sheet = format!("v 1.5 0.2 1.1\nv 3.5 0.2 1.1\nv 1.5 {} 1.1\nf -3 -2 -1\n", 0.2 + width);
        load("a.obj", objects(&HALVES) + &sheet).unwrap().model
    };
    assert_warns(&with_sheet(1.5), "`cell1` (gave 1 sheet");
    let sliver = with_sheet(0.001);
    assert_eq!((sliver.warnings.len(), sliver.routine_repairs.len()), (0, 1));
}

#[test]
fn cells_under_a_parent_are_pieces_but_the_original_and_flat_cells_are_not() {
    let mut file = GltfFile::cube();
    file.json["nodes"] = json!([
        { "name": "parent", "children": [1, 2, 3, 4], "scale": [1, 2, 1] },
        { "name": "Cube", "mesh": 0, "scale": [4, 1, 1] },
        { "name": "Cube_cell", "mesh": 0 },
        { "name": "Cube_cell.001", "mesh": 0, "scale": [0, 1, 1] },
        { "name": "Cube_cell.002", "mesh": 0, "scale": [3, 1, 1], "translation": [1, 0, 0] },
    ]);
    let set = load("cells.glb", file.glb()).unwrap();
    assert_volumes(&set, &[2.0, 6.0]);
    assert_warns(&set.model, "original: `Cube`");
    assert_warns(&set.model, "flat: `Cube_cell.001`");
}

#[test]
fn one_node_splits_into_its_parts_even_where_they_touch() {
    let joined = HALVES.map(|(min, max)| obj_box(min, max)).concat();
    assert_volumes(&load("a.obj", &joined).unwrap(), &[2.0, 6.0]);
    assert_volumes(&load("a.obj", objects(&[WHOLE]) + "o cells\n" + &joined).unwrap(), &[2.0, 6.0]);
}

#[test]
fn a_piece_that_is_nearly_the_whole_or_an_unbroken_part_is_no_original() {
    let chipped = [([0.0; 3], [0.01, 2.0, 1.0]), ([0.01, 0.0, 0.0], WHOLE.1)];
    assert_volumes(&load("a.obj", objects(&chipped)).unwrap(), &[0.02, 7.98]);
    let lid = ([0.0, 3.0, 0.0], [4.0, 6.0, 1.0]);
    let text = objects(&[lid, WHOLE, HALVES[0], HALVES[1]]);
    assert_volumes(
        &PieceSet::load(Folder::new().write("a.obj", text), &whole(&[WHOLE, lid])).unwrap(),
        &[12.0, 2.0, 6.0],
    );
}

#[test]
fn wide_margins_are_a_warning() {
    let with_margin = |margin: f32| load("a.obj", objects(&[HALVES[0], ([1.0 + margin, 0.0, 0.0], WHOLE.1)])).unwrap();
    assert_eq!(with_margin(0.04).model.warnings, [""; 0]);
    assert_warns(&with_margin(0.4).model, "90% of the volume");
}

#[test]
fn pieces_that_are_not_the_whole_are_refused_by_cause() {
    let moved = |change: fn([f32; 3]) -> [f32; 3]| objects(&HALVES.map(|(min, max)| (change(min), change(max))));
    for (text, cause) in [
        (moved(|at| at.map(|value| 100.0 * value)), "100 times the size"),
        (moved(|[x, y, z]| [x, z, y]), "up axis"),
        (moved(|[x, y, z]| [x + 3.0, y, z]), "(3, 0, 0) away"),
        (moved(|[x, y, z]| [x, 3.0 * y, z]), "shape"),
        (objects(&[HALVES[0], ([3.5, 0.0, 0.0], WHOLE.1)]), "38% of the volume"),
        (objects(&[HALVES, HALVES].concat()), "200% of the volume"),
        (objects(&[WHOLE]), "at least 2 pieces"),
        (objects(&vec![HALVES[0]; 20_001]), "limit is 20000"),
    ] {
        assert_refused(load("a.obj", text), &[cause]);
    }
}

#[test]
fn a_baked_file_loads_as_pieces() {
    let folder = Folder::new();
    let source = Asset::load(folder.write("a.obj", objects(&[WHOLE])), Default::default()).unwrap();
    let bake =
        |block| BakedPiece { name: "piece".into(), origin: DVec3::splat(0.3), surfaces: whole(&[block]).surfaces() };
    write_glb(folder.path("a.glb"), &source.model, &HALVES.map(bake), &crate::baking::inside()).unwrap();
    let set = PieceSet::load(folder.path("a.glb"), &source.solid).unwrap();
    assert_volumes(&set, &[2.0, 6.0]);
    assert_eq!(set.model.warnings, [""; 0]);
}

/// Returns the six sides of [`WHOLE`] as boards 0.05 thick. Each is `slats` strips that cover `share` of their pitch.
fn boards(slats: u8, share: f32) -> Vec<Block> {
    let strip = |(axis, is_high): (usize, bool), slat: u8| {
        let ((mut min, mut max), across) = (WHOLE, (axis + 1) % 3);
        if is_high {
            min[axis] = max[axis] - 0.05
        } else {
            max[axis] = 0.05
        }
        let pitch = max[across] / (f32::from(slats - 1) + share);
        (min[across], max[across]) = (pitch * f32::from(slat), pitch * (f32::from(slat) + share));
        (min, max)
    };
    let sides = [false, true].into_iter().flat_map(|is_high| (0..3).map(move |axis| (axis, is_high)));
    sides.flat_map(|side| (0..slats).map(move |slat| strip(side, slat))).collect()
}

#[test]
fn boards_that_fill_the_outline_of_a_solid_are_its_pieces_and_keep_their_own_volumes() {
    let set = load("a.obj", objects(&boards(1, 1.0))).unwrap();
    assert_volumes(&set, &[0.1, 0.2, 0.4, 0.1, 0.2, 0.4]);
    assert_warns(&set.model, "fill its outline, so they weigh 18% as much");
    assert_eq!(load("a.obj", objects(&boards(4, 0.8))).unwrap().pieces.len(), 24);

    let with_original = load("a.obj", objects(&[&[WHOLE], &boards(1, 1.0)[..]].concat())).unwrap();
    assert_eq!(with_original.pieces.len(), 6);
    assert_warns(&with_original.model, "original: `cell0`");
}

#[test]
fn solid_pieces_that_fill_the_outline_of_a_shell_are_its_pieces() {
    let set = PieceSet::load(Folder::new().write("a.obj", objects(&HALVES)), &whole(&boards(1, 1.0))).unwrap();
    assert_volumes(&set, &[2.0, 6.0]);
    assert_warns(&set.model, "fill its outline");
}

#[test]
fn pieces_in_the_right_box_but_of_another_outline_are_refused() {
    let chequered = |count: u8| -> Vec<Block> {
        let corner = |cell: [u8; 3], add: u8| {
            [0, 1, 2].map(|axis| WHOLE.1[axis] * f32::from(cell[axis] + add) / f32::from(count))
        };
        let cells = (0..count).flat_map(|x| (0..count).flat_map(move |y| (0..count).map(move |z| [x, y, z])));
        cells.filter(|cell| cell.iter().sum::<u8>() % 2 == 0).map(|cell| (corner(cell, 0), corner(cell, 1))).collect()
    };
    let table = [([0.0, 1.8, 0.0], WHOLE.1), ([1.5, 0.0, 0.2], [2.5, 1.8, 0.8])];
    for blocks in [&boards(1, 1.0)[..3], &boards(2, 0.3), &chequered(2), &chequered(3), &table] {
        assert_refused(load("a.obj", objects(blocks)), &["of the volume of the whole", "of its outline"]);
    }
}
