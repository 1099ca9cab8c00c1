//! What the report of a made-up library says.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;
use shatterbench_report::{CostsReport, cut_contact_sheet};
use shatterbench_results::costs::{Costs, Plan, Prop};
use shatterbench_results::{
    CaseId, Event, EventKind, FORMAT, Frame, Manifest, MeshRecord, MethodRecord, ProfileRecord, Run, RunId, Writer,
    claim_folder,
};

const MARKUP: &str = "<img src=x onerror=alert(1)>&.glb";

/// Makes the prices of a library. A quiet frame takes 4 ms of a budget of 20. Each prop comes with the script time that
/// `voronoi` adds; `prefab` adds 1 ms. Each prop is 21 units long, and an STL file is glass, in millimetres.
fn costs(props: &[(&str, f64)], headroom_ms: Option<f64>) -> Costs {
    let prop = |name: &str, fault| Prop { name: name.into(), path: PathBuf::new(), fault };
    let unreadable = prop("torn.glb", Some("the file is empty".into()));
    let library = props.iter().map(|(name, _)| prop(name, None)).chain([unreadable]).collect();
    let (plan, _) = Plan::new(library, None, Vec::new(), vec![1], Default::default()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    plan.write(folder.path()).unwrap();

    let scene = |name: &str| {
        let (material, scale) = if name.ends_with(".stl") { ("glass", 0.001) } else { ("wood", 0.1) };
        let object = json!({ "breakable": true, "material": material, "scale": scale });
        json!({ "name": "it", "object": [object], "fracture": { "pieces": 15 } })
    };
    let frame = |script_ms: f64| Frame {
        phases_ms: [Some(1.0 + script_ms), Some(1.0), Some(2.0), None, Some(0.0)],
        frame_ms: 4.0 + script_ms,
        raw_frame_ms: Some(4.0 + script_ms),
        bodies: Some(0),
        awake_bodies: Some(0),
        triangles: Some(0),
        ..Default::default()
    };
    let (kind, object) = (EventKind::Break, "asset".into());
    let event = Event { frame: 1, kind, object, position: [0.0; 3], depth: Some(0), pieces: Some(15), cause: None };
    for (asset, &(_, added_ms)) in plan.assets.iter().zip(props) {
        let methods = [("prefab", 1.0), ("voronoi", added_ms)];
        let record =
            |name: &str| MethodRecord { name: name.into(), fractures_at_hit: name != "prefab", ..Default::default() };
        let manifest = Manifest {
            format: FORMAT,
            scenes: vec![serde_json::from_value(scene(&asset.name)).unwrap()],
            meshes: vec![MeshRecord {
                triangles: 100 * added_ms as u32,
                longest_side: Some(21.0),
                ..Default::default()
            }],
            methods: methods.map(|(name, _)| record(name)).into(),
            profiles: vec![ProfileRecord { name: "deck".into(), target_fps: 50.0, headroom_ms, ..Default::default() }],
            ..Default::default()
        };
        let alone = &plan.trials(asset, folder.path())[0].alone;
        claim_folder(alone).unwrap();
        let mut writer = Writer::create(alone, manifest, &[]).unwrap();
        for (method, added_ms) in methods {
            let case = CaseId { scene: "it".into(), method: method.into(), profile: "deck".into() };
            let run =
                Run { frames: vec![frame(0.0), frame(added_ms)], events: vec![event.clone()], ..Default::default() };
            writer.add_run(&RunId { case, run: 0 }, &run).unwrap();
        }
        fs::write(asset.picture_in(folder.path()), b"\x89PNG").unwrap();
    }
    Costs::read(&[folder.path().into()]).unwrap()
}

/// Returns the terminal's text, the page and the Markdown.
fn shown(costs: &Costs) -> [String; 3] {
    let folder = tempfile::tempdir().unwrap();
    let page = fs::read_to_string(CostsReport(costs).write(folder.path()).unwrap()).unwrap();
    for plot in fs::read_dir(folder.path().join("plots")).into_iter().flatten() {
        roxmltree::Document::parse(&fs::read_to_string(plot.unwrap().path()).unwrap()).unwrap();
    }
    [CostsReport(costs).text(), page, fs::read_to_string(folder.path().join("summary.md")).unwrap()]
}

/// Returns the text with one space between any two words.
fn unwrapped(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn it_opens_on_the_decision_and_gives_each_props_figures_in_a_row() {
    let [text, page, markdown] = shown(&costs(&[("cup.stl", 1.0), ("keg.glb", 6.0), (MARKUP, 26.0)], None));
    let text = unwrapped(&text);
    for said in [
        "Of 3 props at 50 FPS, 2 can afford runtime fracture; 1 should be pre-fractured.",
        "Worst frame of voronoi as a multiple of prefab's, for 3 props in 15 pieces: median 2.00, highest 6.00 on ",
        "Script time in the first break: median 3.50, highest 13.5 on ",
        "torn.glb is not priced. the file is empty",
        "units were taken as millimetres for 1 prop (cup.stl)",
    ] {
        assert!([&text, &page, &markdown].iter().all(|it| it.contains(said)), "no {said:?} in {text}");
    }
    let rows = [
        ["wood", "2.10 m", "15", "voronoi", "✗ 30.0", "✓ 5.00", "6.00"],
        ["wood", "2.10 m", "15", "voronoi", "✓ 10.0", "✓ 5.00", "2.00"],
        ["glass", "21.0 mm", "15", "voronoi", "✓ 5.00", "✓ 5.00", "1.00"],
    ];
    for (shown, between) in [(&text, " "), (&page, "</td><td>"), (&markdown, " | ")] {
        let [heavy, keg, cup] = rows.map(|row| row.join(between));
        let in_order = ["can afford", "Pre-fracture: 1 prop", &heavy, "Runtime fracture: 2 props", &keg, &cup];
        assert!(in_order.map(|said| shown.find(said).expect(said)).is_sorted());
    }
    assert!(page.contains("<svg") && page.contains("<td>making pieces, 26.0 ms</td>"));
    assert_eq!(page.matches("<img ").count(), 3);
    assert!(page.contains("&lt;img src=x onerror=alert(1)&gt;&amp;.glb") && !page.contains("<img src=x"));
    assert!(!markdown.contains("<img"));
}

#[test]
fn where_there_is_a_headroom_the_added_time_is_shown_with_it() {
    for text in shown(&costs(&[("keg.glb", 6.0)], Some(3.0))).map(|text| unwrapped(&text)) {
        for said in ["✗ 10.0 +6.00", "✓ 5.00 +1.00", "against 3 ms of headroom"] {
            assert!(text.contains(said), "no {said:?} in {text}");
        }
    }
}

#[test]
fn the_terminals_table_fits_100_columns_and_loses_no_part_of_a_long_name() {
    let name = "dungeon/upper_floor/furniture/wall_doorway_scaffold_with_a_long_name_b.glb";
    let [text, ..] = shown(&costs(&[(name, 260.0), ("cup.stl", 1.0)], Some(3.0)));
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    let rows = text.lines().skip_while(|line| !line.contains("dungeon/")).take_while(|line| !line.is_empty());
    assert_eq!(String::from_iter(rows.filter_map(|line| line.split_whitespace().next())), name);
}

#[test]
fn with_no_price_it_still_names_the_files() {
    for text in shown(&costs(&[], None)) {
        assert!(text.contains("No prop was priced") && text.contains("torn.glb is not priced"));
    }
}

#[test]
fn a_contact_sheet_is_cut_row_by_row() {
    let mut png = Cursor::new(Vec::new());
    let sheet = RgbImage::from_fn(12, 12, |x, y| Rgb([(x / 4 + y / 4 * 3) as u8; 3]));
    sheet.write_to(&mut png, ImageFormat::Png).unwrap();
    let pictures = cut_contact_sheet(png.get_ref(), 3, 7).unwrap();
    let pictures = pictures.iter().map(|png| image::load_from_memory(png).unwrap().into_rgb8());
    assert!(pictures.eq((0..7).map(|shade| RgbImage::from_pixel(4, 4, Rgb([shade; 3])))));
}
