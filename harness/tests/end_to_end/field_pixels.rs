//! Tests of what the shader of `field` draws, read from a software rasteriser's pixels.

use std::f32::consts::{FRAC_PI_8, PI};

use image::RgbImage;
use shatterbench::bevy::math::{Vec2, vec2};
use shatterbench_replay::{Film, Setup, built_in_methods};
use shatterbench_results::Renderer;
use shatterbench_scene::{Source, load_profile, load_scene};

const SIDE: u32 = 720;
const BREAK_FRAME: u32 = 3;
/// The number of frames over which a crack opens, from docs/field.md.
const OPENING_FRAMES: u32 = 12;
/// An open crack's width as a share of the square root of a piece's mean area, from docs/field.md.
const SEAM_SHARE: f32 = 0.02;

/// A scene with nothing but the sky behind it, seen along Z from `distance` metres away.
struct Stage {
    film: Film,
    next_frame: u32,
    distance: f32,
}

/// A picture, and the scale at which it shows the plane Z = 0.
struct View {
    image: RgbImage,
    pixels_per_m: f32,
}

impl Stage {
    /// Builds a scene whose objects all break in [`BREAK_FRAME`]. Each pair holds the TOML keys of one `[[object]]` and
    /// of its `[[trigger]]`.
    fn new(distance: f32, objects: &[(&str, &str)]) -> Self {
        let mut scene = format!(
            "format = 1\nduration_s = 2.0\nmaterial.red.colour = [0.6, 0.05, 0.05]\n\
             camera = {{ position = [0.0, 0.0, {distance:?}], look_at = [0.0, 0.0, 0.0] }}\n"
        );
        for (index, (object, trigger)) in objects.iter().enumerate() {
            scene += &format!("[[object]]\nname = \"o{index}\"\nbreakable = true\n{}\n", object.replace("; ", "\n"));
            scene += &format!("[[trigger]]\nobject = \"o{index}\"\ntime_s = 0.05\n{}\n", trigger.replace("; ", "\n"));
        }
        let profile = format!("target_fps = 60\nthreads = 1\nmsaa = 1\nshadows = false\nresolution = [{SIDE}, {SIDE}]");
        let setup = Setup {
            other_methods: built_in_methods(),
            scene: load_scene(&Source::built_in("test", &scene), &[], &[]).unwrap(),
            profile: load_profile(&Source::built_in("test", &profile), &[]).unwrap(),
            method: built_in_methods().into_iter().find(|method| method.name() == "field").unwrap(),
            renderer: Renderer::Software,
            seed: 1,
        };
        Self { film: Film::load(&setup).unwrap(), next_frame: 0, distance }
    }

    fn play_to(&mut self, frame: u32) -> View {
        let image = image::load_from_memory(&self.film.draw(frame, || {}).unwrap()).unwrap().into_rgb8();
        self.next_frame = frame + 1;
        // Bevy's field of view is 45 degrees.
        View { image, pixels_per_m: SIDE as f32 / (2.0 * self.distance * FRAC_PI_8.tan()) }
    }

    /// Draws the pieces as they are at `frame`, by setting the time and running only one frame.
    fn seek_to(&mut self, frame: u32) -> View {
        self.film.set_time(frame);
        self.play_to(self.next_frame)
    }
}

impl View {
    fn is_covered(&self, (x, y): (u32, u32)) -> bool {
        let (pixel, sky) = (self.image.get_pixel(x, y), self.image.get_pixel(0, 0));
        (0..3).any(|channel| pixel[channel].abs_diff(sky[channel]) > 4)
    }

    /// Returns the point of the plane Z = 0 that a pixel shows, in metres.
    fn place(&self, (x, y): (u32, u32)) -> Vec2 {
        (vec2(x as f32, y as f32) + 0.5 - SIDE as f32 / 2.0) * vec2(1.0, -1.0) / self.pixels_per_m
    }

    /// Returns each connected patch of covered pixels as points in metres, with the smallest patch first.
    fn patches(&self) -> Vec<Vec<Vec2>> {
        let mut left: std::collections::BTreeSet<(u32, u32)> = pixels().filter(|at| self.is_covered(*at)).collect();
        let mut patches = Vec::new();
        while let Some(start) = left.pop_first() {
            let (mut open, mut patch) = (vec![start], Vec::new());
            while let Some((x, y)) = open.pop() {
                patch.push(self.place((x, y)));
                let neighbours = [0, 1, 2].into_iter().flat_map(|i| [0, 1, 2].map(|j| (x + i - 1, y + j - 1)));
                open.extend(neighbours.filter(|neighbour| left.remove(neighbour)));
            }
            patches.push(patch);
        }
        patches.sort_by_key(Vec::len);
        patches
    }
}

fn pixels() -> impl Iterator<Item = (u32, u32)> {
    (1..SIDE).flat_map(|x| (1..SIDE).map(move |y| (x, y)))
}

#[track_caller]
fn assert_within(found: f32, expected: f32, share: f32) {
    assert!((found / expected - 1.0).abs() <= share, "{found}, not {expected}");
}

pub(crate) fn at_time_zero_it_covers_the_whole_pane_and_the_whole_disc() {
    let pane =
        "box = [1.2, 0.8, 0.03]; material = \"glass\"; position = [0.0, 0.6, 0.0]; rotation_deg = [20.0, 35.0, 10.0]";
    let disc = "mesh = \"built-in:plate\"; scale = 4.0; material = \"red\"; position = [0.1, -0.6, 0.0]; \
                rotation_deg = [80.0, 0.0, 20.0]";
    let [pane, disc] = [(pane, 400), (disc, 64)].map(|(keys, pieces)| format!("{keys}; fracture.pieces = {pieces}"));
    let mut stage = Stage::new(3.0, &[(&pane, "speed = 1.0"), (&disc, "speed = 1.0")]);
    let (whole, broken) = (stage.play_to(BREAK_FRAME - 1), stage.play_to(BREAK_FRAME));

    // `field` draws the plate as its enclosing cylinder, which covers more pixels than the dished polygon does.
    for (half, most_added) in [(0..SIDE / 2, 0.001), (SIDE / 2..SIDE, 0.1)] {
        let count = |wanted: fn(bool, bool) -> bool| {
            pixels().filter(|at| half.contains(&at.1) && wanted(whole.is_covered(*at), broken.is_covered(*at))).count()
        };
        let (before, lost, added) = (count(|was, _| was), count(|was, is| was && !is), count(|was, is| is && !was));
        let is_redrawn = |&(x, y): &(u32, u32)| half.contains(&y) && whole.image[(x, y)] != broken.image[(x, y)];
        assert!(pixels().filter(is_redrawn).count() > 1000);
        // The rasteriser snaps corners to a fraction of a pixel, and the shader does not.
        assert!(
            before > 40_000 && lost <= 8 && added as f32 <= most_added * before as f32,
            "{before}, {lost}, {added}"
        );
    }
    let is_hole = |(x, y): (u32, u32)| {
        let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        !broken.is_covered((x, y)) && around.into_iter().all(|at| at.0.max(at.1) < SIDE && whole.is_covered(at))
    };
    assert_eq!(pixels().filter(|at| is_hole(*at)).count(), 0);
}

pub(crate) fn a_flying_piece_keeps_its_area() {
    // The sites divide the flat pane into four rectangles, which are thrown apart in their own plane.
    let pane = "box = [1.0, 0.75, 0.001]; material = \"red\"; position = [0.0, 0.4, 0.0]; \
                fracture.sites = [[0.1, 0.1], [0.1, -0.1], [-0.1, 0.1], [-0.1, -0.1]]";
    let mut stage = Stage::new(5.0, &[(pane, "point = [0.1, 0.44, 0.0]; speed = 2.0")]);
    let half_seam = SEAM_SHARE * (0.75_f32 / 4.0).sqrt() / 2.0;
    let sizes = [(0.4, 0.335), (0.4, 0.415), (0.6, 0.335), (0.6, 0.415)].map(|size| Vec2::from(size) - half_seam);

    let mut places: Vec<Vec<Vec2>> = Vec::new();
    let mut has_turned = false;
    for age in [OPENING_FRAMES, 19, 26] {
        let view = stage.play_to(BREAK_FRAME + age);
        let patches = view.patches();
        assert_eq!(patches.len(), 4);
        for (patch, size) in patches.iter().zip(sizes) {
            assert_within(patch.len() as f32 / view.pixels_per_m.powi(2), size.element_product(), 0.015);
            let [low, high] = [Vec2::min, Vec2::max].map(|end| patch.iter().copied().reduce(end).unwrap());
            has_turned |= (high - low).element_product() > 1.3 * size.element_product();
        }
        places.push(patches.iter().map(|patch| patch.iter().sum::<Vec2>() / patch.len() as f32).collect());
    }
    assert!(has_turned);
    for ((first, second), third) in places[0].iter().zip(&places[1]).zip(&places[2]) {
        // In free flight, the second difference of positions is gravity times the time step squared. The step is 7
        // frames.
        let drop = first - 2.0 * second + third;
        assert!(drop.distance(vec2(0.0, -9.81 * (7.0_f32 / 60.0).powi(2))) < 0.01, "{drop}");
    }
}

pub(crate) fn a_seam_widens_with_one_width_along_its_edge_and_is_bright_beside() {
    let pane = "box = [2.0, 2.0, 0.002]";
    let disc = "mesh = \"built-in:plate\"; rotation_deg = [90.0, 0.0, 0.0]";
    for (shape, radius, area) in [(pane, 1.0, 4.0), (disc, 0.13, PI * 0.13 * 0.13)] {
        // With sites this close together, the shortcut F2 - F1 would make a crack widen tenfold along its length.
        let sites = [0.3, 2.0, 4.6].map(|angle| Vec2::from_angle(angle) * 0.05 * radius);
        let object = format!("{shape}; material = \"red\"; fracture.sites = {:?}", sites.map(<[f32; 2]>::from));
        // The back face is at Z = 0, and its edges bound what shows through a crack.
        let mut stage = Stage::new(2.8 * radius, &[(&object, "point = [0.0, 0.0, 0.1]")]);
        for age in [OPENING_FRAMES / 2, OPENING_FRAMES] {
            let view = stage.play_to(BREAK_FRAME + age);
            let width = SEAM_SHARE * (area / 3.0).sqrt() * age as f32 / OPENING_FRAMES as f32;
            for (a, b, other) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                let across = (sites[a] - sites[b]).normalize();
                let along = across.perp() * across.perp().dot(sites[a] - sites[other]).signum();
                let strip = |from: f32, offsets: std::ops::Range<f32>| {
                    let is_in = |place: Vec2| {
                        (from..from + 0.2).contains(&(place.dot(along) / radius))
                            && offsets.contains(&place.dot(across).abs())
                    };
                    pixels().filter(|at| is_in(view.place(*at))).collect::<Vec<_>>()
                };
                for from in [0.1, 0.4, 0.7] {
                    let open = strip(from, 0.0..2.0 * width).into_iter().filter(|at| !view.is_covered(*at)).count();
                    assert_within(open as f32 / view.pixels_per_m.powi(2) / (0.2 * radius), width, 0.04);
                }
                let [edge, face] = [0.65..0.85, 2.0..3.0].map(|widths| {
                    let strip = strip(0.4, widths.start * width..widths.end * width);
                    strip.iter().map(|&(x, y)| f32::from(view.image.get_pixel(x, y)[0])).sum::<f32>()
                        / strip.len() as f32
                });
                assert!(edge > face + 20.0, "{edge}, {face}");
            }
        }
    }
}

pub(crate) fn seeking_to_a_time_equals_playing_to_it() {
    let pane = "box = [1.2, 0.8, 0.01]; material = \"glass\"; position = [0.0, 0.6, 0.0]; fracture.pieces = 30";
    let mut stage = Stage::new(4.0, &[(pane, "point = [0.2, 0.6, 0.3]; speed = 1.0")]);
    let played: Vec<RgbImage> = (BREAK_FRAME..=24).map(|frame| stage.play_to(frame).image).collect();
    assert!(played.windows(2).all(|pair| pair[0] != pair[1]));
    // The time goes backwards to just after the break, and from there straight to the end.
    for frame in [14, BREAK_FRAME + 1, 24] {
        assert!(stage.seek_to(frame).image == played[(frame - BREAK_FRAME) as usize], "frame {frame}");
    }
}
