use image::{Rgb, RgbImage, imageops};

use crate::rendering::glass_pixels;
use crate::support::{QUICK, Scratch, assert_contains, exits, without_drivers};

const SAME_SCENE: &str = "--set duration_s=1.2";
/// The frame in which the first ball of the scene `window` breaks the glass.
const IMPACT_FRAME: u32 = 33;

/// Returns each picture of a GIF as a browser shows it, with its delay in hundredths of a second.
fn decode(file: &[u8]) -> Vec<(RgbImage, u32)> {
    let mut decoder = gif::Decoder::new(file).unwrap();
    let palette = decoder.global_palette().unwrap().as_chunks::<3>().0.to_vec();
    let mut picture = RgbImage::new(decoder.width().into(), decoder.height().into());
    std::iter::from_fn(|| {
        let frame = decoder.read_next_frame().unwrap()?;
        let [left, top, width] = [frame.left, frame.top, frame.width].map(u32::from);
        for (at, &index) in (0..).zip(frame.buffer.iter()).filter(|(_, index)| frame.transparent != Some(**index)) {
            picture.put_pixel(left + at % width, top + at / width, Rgb(palette[usize::from(index)]));
        }
        Some((picture.clone(), frame.delay.into()))
    })
    .collect()
}

/// Returns the label of each extension block of a GIF, found by walking the file as its specification lays it out.
fn extensions(file: &[u8]) -> Vec<u8> {
    let (mut at, mut labels) = (13 + 3 * 256, Vec::new());
    while file[at] != b';' {
        labels.extend((file[at] == b'!').then(|| file[at + 1]));
        at += if file[at] == b'!' { 2 } else { 11 };
        while file[at] > 0 {
            at += 1 + usize::from(file[at]);
        }
        at += 1;
    }
    assert_eq!(at + 1, file.len());
    labels
}

/// Gives every frame of a measured folder 1 ms in each of its four phases, and the impact frame 490 ms in all.
fn plant_a_hitch(scratch: &Scratch) {
    let text = scratch.read("times/frames.csv");
    let row = |line: &str| {
        let mut cells: Vec<&str> = line.split(',').collect();
        let (script, whole) = if cells[4] == IMPACT_FRAME.to_string() { ("487", "490") } else { ("1", "4") };
        if cells[4] != "frame" {
            cells.splice(6..14, [script, "1", "1", "", "1", whole, "", whole]);
        }
        cells.join(",") + "\n"
    };
    scratch.write("times/frames.csv", &text.lines().map(row).collect::<String>());
}

pub(crate) fn a_clip_freezes_where_its_folder_measured_a_hitch() {
    let scratch = Scratch::new();
    exits(0, scratch.shatterbench(&format!("{QUICK} --runs 1 --profile native --method voronoi --out times")));
    plant_a_hitch(&scratch);
    scratch.write("a.gif", "an earlier clip");
    let picture = "--size 160x90 --set profile.shadows=false --from 0.45 --to 0.85 --slow 3";
    let record = format!("record {SAME_SCENE} --method voronoi {picture} --timing times --out a.gif --force");
    assert_contains(&exits(0, scratch.shatterbench(&record)).stdout, "timed as on native, CPU only");

    let file = std::fs::read(scratch.path("a.gif")).unwrap();
    let shown = decode(&file);
    assert_eq!(shown[0].0.dimensions(), (160, 90));
    // The clip has 24 frames, plus the 29 refreshes that the impact frame missed. Each lasts 5 hundredths of a second.
    assert_eq!(shown.iter().map(|(_, delay)| delay).sum::<u32>(), (24 + 29) * 5);
    let frozen = shown.iter().position(|(_, delay)| *delay >= 150).unwrap();
    assert_eq!(shown[..=frozen].iter().map(|(_, delay)| delay).sum::<u32>(), (IMPACT_FRAME - 27 + 29) * 5);
    let [whole, frozen, last] = [0, frozen, shown.len() - 1].map(|index| glass_pixels(&shown[index].0) as f64);
    assert!(
        whole > 1000.0 && frozen > 0.98 * whole && (0.2..0.92).contains(&(last / whole)),
        "{whole} {frozen} {last}"
    );

    // The only extensions are the one that loops the GIF and each picture's delay. There is no comment, text or name.
    assert_eq!(extensions(&file), [vec![0xff], vec![0xf9; shown.len()]].concat());
    assert_eq!(&file[13 + 3 * 256 + 3..][..11], b"NETSCAPE2.0");
}

pub(crate) fn the_report_shows_the_methods_side_by_side_and_again_later() {
    let scratch = Scratch::new();
    let brief = "--set duration_s=0.4 --set shot.0.time_s=0 --set shot.1.time_s=0.3 --set expect={}";
    exits(
        0,
        scratch.shatterbench(&format!(
            "run --renderer none --no-stills --clips {brief} --runs 1 --profile native --out out"
        )),
    );
    let shown = decode(&std::fs::read(scratch.path("out/clips/0-window.gif")).unwrap());
    assert_eq!(shown.iter().map(|(_, delay)| delay).sum::<u32>(), 40);
    let halves = |index: usize, top, height| {
        [0, 484].map(|left| imageops::crop_imm(&shown[index].0, left, top, 480, height).to_image())
    };
    let ([before_left, before_right], [left, right]) = (halves(0, 34, 270), halves(shown.len() - 1, 34, 270));
    assert!(before_left == before_right && left != right);
    assert!([left, right].iter().all(|half| glass_pixels(half) < glass_pixels(&before_left)));
    let captions = halves(0, 0, 34);
    let lit = |caption: &RgbImage| caption.pixels().filter(|pixel| pixel[0] > 128).count();
    assert!(captions[0] != captions[1] && captions.iter().all(|caption| (100..1000).contains(&lit(caption))));

    let page = scratch.read("out/report.html");
    assert_eq!(page.matches("data:image/gif;base64,R0lGODlh").count(), 1);
    exits(0, without_drivers(scratch.shatterbench("report out --out again")));
    assert!(scratch.read("again/report.html") == page);
    scratch.write("out/clips/0-window.gif", "<script>");
    assert_contains(&exits(0, scratch.shatterbench("report out")).stdout, "is missing or is not a GIF file");
}

pub(crate) fn what_cannot_be_recorded_is_refused_and_nothing_is_written() {
    let scratch = Scratch::new();
    let profiles = "--profile native --profile high-spec";
    exits(0, scratch.shatterbench(&format!("{QUICK} --runs 1 {profiles} --method prefab --out times")));
    scratch.write("mine.gif", "mine");
    let timed = format!("record --out a.gif {SAME_SCENE} --timing times");
    for (arguments, expected) in [
        ("record --out a.gif", "no graphics adapter was found"),
        ("run --clips", "--clips: no graphics adapter was found"),
        ("record --out mine.gif", "add --force"),
        ("record --out a.mp4", "end the name with .gif"),
        ("record --out nowhere/a.gif", "its folder cannot be written to"),
        ("record --out a.gif --method voronio", "did you mean `voronoi`?"),
        ("record --out a.gif --size 640", "as in 640x360"),
        ("record --out a.gif --slow nan", "from 1 to 100"),
        ("record --out a.gif --from nan", "which lasts 3 s"),
        ("record --out a.gif --from 2 --to 1", "which lasts 3 s"),
        ("record --out a.gif --to 4", "which lasts 3 s"),
        ("record --out a.gif --set duration_s=3600", "the limit is 600 s"),
        ("record --out a.gif --size 4096x4096", "pixels in all"),
        ("record --out a.gif --profile native", "--timing"),
        ("record --out a.gif --timing times", "differs in `duration_s`"),
        ("record vase --out a.gif --timing times", "no finished run of the scene `vase`"),
        (&format!("{timed} --set fracture.pieces=16"), "differs in `fracture.pieces`"),
        (&format!("{timed} --seed 2"), "add --seed 1"),
        (&timed, "choose one with --profile: `high-spec`, `native`"),
        (&format!("{timed} --profile low-spec"), "no finished run of the profile `low-spec`"),
        (&format!("{timed} --profile native"), "no finished run of the method `voronoi`"),
        (&format!("{timed} --profile native --method prefab"), "no graphics adapter was found"),
    ] {
        assert_contains(&exits(2, without_drivers(scratch.shatterbench(arguments))).stderr, expected);
        assert_eq!(scratch.files_in("."), ["mine.gif", "times"]);
    }
    assert_eq!(scratch.read("mine.gif"), "mine");
}
