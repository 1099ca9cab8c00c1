use shatterbench_results::Renderer;

use crate::support::{Scratch, assert_contains, exits, median};

const SOFTWARE: &str = "run --renderer software --runs 1 --set profile.shadows=false --out out";

pub(crate) fn has_software_rasteriser() -> bool {
    shatterbench_replay::available_renderers().contains(&Renderer::Software)
}

/// Returns the number of pixels that show glass. Glass is the one thing in the scene that is much bluer than it is red.
pub(crate) fn glass_pixels(still: &image::RgbImage) -> usize {
    still.pixels().filter(|pixel| i32::from(pixel[2]) - i32::from(pixel[0]) > 28).count()
}

pub(crate) fn the_pixels_show_that_the_pane_broke() {
    let scratch = Scratch::new();
    let output = exits(
        0,
        scratch.shatterbench(&format!(
            "{SOFTWARE} --profile native --set duration_s=1.4 --set profile.resolution=[64,36]"
        )),
    );
    assert_contains(&output.stdout, "software rasteriser, not a GPU");
    assert!(!output.stdout.contains("pipeline was compiled"));
    // Each method has three stills, and the first screen repeats one.
    assert_eq!(scratch.read("out/report.html").matches("data:image/png").count(), 7);

    let pictures = scratch.json("out/pictures.json");
    let mut broken = Vec::new();
    for method in pictures.as_array().unwrap() {
        let open = |index: usize| {
            image::open(scratch.path("out/stills").join(method["stills"][index]["file"].as_str().unwrap()))
                .unwrap()
                .into_rgb8()
        };
        let [whole, first, second] = [0, 1, 2].map(|index| glass_pixels(&open(index)) as f64);
        assert!(whole > 0.1 * f64::from(open(0).width() * open(0).height()), "no pane: {whole}");
        // A pane that only vanished would leave no glass, and one that held would leave all of it.
        assert!((0.2..0.92).contains(&(first / whole)) && second < first, "{whole}, {first}, {second}");
        broken.push(open(1));
    }
    assert!(broken.len() == 2 && broken[0] != broken[1]);
}

pub(crate) fn a_rasterisers_time_is_gpu_and_not_render() {
    let scratch = Scratch::new();
    scratch.write("small.toml", "target_fps = 30\nmsaa = 1\nresolution = [32, 32]");
    scratch.write("large.toml", "target_fps = 30\nmsaa = 1\nresolution = [1280, 720]");
    let brief = "--set duration_s=0.2 --set shot=[] --set expect={} --method prefab --no-stills";
    exits(0, scratch.shatterbench(&format!("{SOFTWARE} {brief} --profile small.toml --profile large.toml")));
    let adapter = &scratch.json("out/run.json")["adapter"];
    let has_timestamps = adapter["features"].as_array().unwrap().contains(&"TIMESTAMP_QUERY_INSIDE_ENCODERS".into());
    assert_eq!(adapter["timestamps"], has_timestamps);
    assert!(!scratch.read("out/run.json").contains("unstamped_frames"));
    let rows = scratch.rows("out/frames.csv");
    let growth_ms = |phase| {
        let under = |profile| median(rows.iter().filter(|row| row.text("profile") == profile), phase);
        under("large") - under("small")
    };
    for phase in ["script_ms", "physics_ms", "render_ms", "other_ms"] {
        assert!(
            growth_ms(phase).abs() < growth_ms("gpu_ms") / 5.0,
            "{phase}: {}, gpu: {}",
            growth_ms(phase),
            growth_ms("gpu_ms")
        );
    }
}

pub(crate) fn an_adapter_is_listed_and_chosen_by_its_name() {
    let scratch = Scratch::new();
    let listed = exits(0, scratch.shatterbench("list")).stdout;
    let line = listed.lines().find(|line| line.ends_with("--renderer software takes it")).unwrap();
    let name = line.trim().rsplit_once(": software rasteriser").unwrap().0;

    let job = "run --runs 1 --profile native --method prefab --no-stills --set duration_s=0.1 --set shot=[] \
        --set expect={} --set profile.resolution=[32,32]";
    for (wanted, out, renderer) in [(name.to_uppercase(), "named", "software"), ("no such".into(), "unknown", "none")] {
        let mut run = scratch.shatterbench(&format!("{job} --out {out}"));
        run.env("WGPU_ADAPTER_NAME", wanted);
        exits(0, run);
        assert_eq!(scratch.json(&format!("{out}/run.json"))["renderer"], renderer);
    }
    assert_eq!(scratch.json("named/run.json")["adapter"]["name"], name);
    assert_contains(&scratch.read("unknown/summary.md"), "\"no such\", in its name");
}
