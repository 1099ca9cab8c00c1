use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};
use shatterbench::bevy::prelude::*;
use shatterbench::fracture::{DVec2, Pane};
use shatterbench::{Abilities, Breakable, Impact, Method, Piece};

use crate::support::{QUICK, Scratch, assert_contains, exits};

/// A method that cuts a flat pane in two. It claims that its pieces break again, but then returns halves of the whole
/// pane.
struct Halves {
    name: &'static str,
    /// Returns the direction from one half to the other, given the count in `wholes`.
    across: fn(u32) -> Result<DVec2>,
    /// The number of whole panes that the method has broken so far.
    wholes: AtomicU32,
}

pub(crate) fn methods() -> Vec<Arc<dyn Method>> {
    let halves = |name, across| Arc::new(Halves { name, across, wholes: AtomicU32::new(0) }) as Arc<dyn Method>;
    vec![
        halves("crosswise", |before| Ok([DVec2::X, DVec2::Y][before as usize % 2])),
        halves("only-once", |before| if before < 2 { Ok(DVec2::X) } else { Err("no halves are left".into()) }),
    ]
}

impl Method for Halves {
    fn name(&self) -> &str {
        self.name
    }

    fn description(&self) -> &str {
        "Halves, for a test"
    }

    fn abilities(&self) -> Abilities {
        let mut abilities = Abilities::default();
        abilities.breaks_again = true;
        abilities
    }

    fn fracture(&self, object: &Breakable, _: &Impact) -> Result<Vec<Piece>> {
        let whole = Pane::rectangle(object.pane().whole_size(), object.pane().thickness())?;
        let across = (self.across)(self.wholes.fetch_add((whole == *object.pane()).into(), Ordering::Relaxed))?;
        Ok(Piece::of_panes(object, whole.fracture(&[across * 0.1, across * -0.1])?))
    }
}

fn looks_of(scratch: &Scratch, scene: &str, method: &str) -> Value {
    let all = scratch.json("out/pictures.json");
    let is_wanted = |pictures: &&Value| pictures["scene"] == scene && pictures["method"] == method;
    all.as_array().unwrap().iter().find(is_wanted).unwrap()["looks"].clone()
}

fn figures(looks: &Value) -> [f64; 3] {
    ["variety", "gathering", "breaks_again"].map(|key| looks[key].as_f64().unwrap())
}

pub(crate) fn the_built_in_methods_differ_as_their_patterns_do() {
    let scratch = Scratch::new();
    let methods = "--method prefab --method voronoi --method slice --set expect={} --set duration_s=1.5";
    exits(0, scratch.shatterbench(&format!("{QUICK} window vase {methods} --runs 1 --profile native --out out")));
    for scene in ["window", "vase"] {
        let [prefab, voronoi, slice] =
            ["prefab", "voronoi", "slice"].map(|name| figures(&looks_of(&scratch, scene, name)));
        assert!(prefab[0] == 0.0 && voronoi[0] > 0.4 && slice[0] > 0.4, "{prefab:?} {voronoi:?} {slice:?}");
        assert!(prefab[1].abs() < 0.1 && slice[1].abs() < 0.1, "{prefab:?} {slice:?}");
        assert_eq!([prefab[2], voronoi[2], slice[2]], [0.0, 1.0, 1.0]);
    }
    let [prefab, voronoi] = ["prefab", "voronoi"].map(|method| looks_of(&scratch, "window", method));
    assert!(figures(&voronoi)[1] > 0.3, "{voronoi}");
    assert_eq!([&prefab["pieces_broken"], &voronoi["pieces_broken"]], [0, 1]);
    for text in [scratch.read("out/summary.md"), scratch.read("out/report.html")] {
        assert_contains(&text, "Looks beside cost");
        assert_contains(&text, "100%");
    }
    assert_contains(&scratch.read("out/plots/window-native-looks.svg"), "gathering at the hit");

    let mut pictures = scratch.json("out/pictures.json");
    pictures[0]["looks"]["variety"] = json!(7);
    scratch.write("out/pictures.json", &pictures.to_string());
    assert_contains(&exits(0, scratch.shatterbench("report out")).stdout, "looks of window / prefab are left out");
    assert_contains(&scratch.read("out/plots/window-native-looks.svg"), "prefab: looks not measured");
}

pub(crate) fn a_method_of_ones_own_is_measured_by_what_it_does() {
    let scratch = Scratch::new();
    let methods = "--method crosswise --method only-once --set expect={}";
    let output = exits(0, scratch.rigged(&format!("{QUICK} {methods} --runs 1 --profile native --out out")));
    // Of the 28 pairs of 8 trials, 16 are cut at right angles. Two such halves overlap in a third of their union.
    let found = figures(&looks_of(&scratch, "window", "crosswise"));
    for (found, expected) in found.into_iter().zip([16.0 / 28.0 * 2.0 / 3.0, 0.0, 0.0]) {
        assert!((found - expected).abs() < 0.005, "{found}, not {expected}");
    }
    assert_eq!(looks_of(&scratch, "window", "only-once"), Value::Null);
    assert_contains(&output.stdout, "only-once were not measured: a trial break failed: no halves are left.");
    assert_contains(&scratch.read("out/report.html"), "Cracks of only-once");
}
