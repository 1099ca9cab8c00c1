//! Plays a viewer's session with no window, saves it, and has `run` replay the file.

use std::time::Duration;

use shatterbench::bevy::math::{Vec2, Vec3, vec2, vec3};
use shatterbench_replay::{Setup, open_device};
use shatterbench_results::Renderer;
use shatterbench_scene::{Override, Source, load_profile, load_scene};
use shatterbench_viewer::{Command, Input, Mode, Options, Session};

use crate::support::{Scratch, assert_contains, exits};

const WINDOW: &str = include_str!("../../../scenes/window.toml");
const CROCKERY: &str = include_str!("../../../scenes/crockery.toml");
const SEED: u64 = 7;

struct Player {
    session: Session,
    scratch: Scratch,
}

impl Player {
    /// Opens a viewer's session on the scene `text`. The scene is read from in/, and plays are saved in out/.
    fn open(scratch: Scratch, text: &str, method: &str, changes: &[&str]) -> Self {
        scratch.write("in/scene.toml", text);
        let methods = shatterbench::built_in_methods();
        let names: Vec<&str> = methods.iter().map(|method| method.name()).collect();
        let changes: Vec<Override> = changes.iter().map(|change| change.parse().unwrap()).collect();
        let setup = Setup {
            other_methods: shatterbench::built_in_methods(),
            scene: load_scene(&Source::read(&scratch.path("in/scene.toml")).unwrap(), &changes, &names).unwrap(),
            profile: load_profile(&Source::built_in("small", "target_fps = 60\nresolution = [160, 90]"), &[]).unwrap(),
            method: methods.iter().find(|known| known.name() == method).unwrap().clone(),
            renderer: Renderer::None,
            seed: SEED,
        };
        let options = Options { setup, methods, folder: scratch.path("out") };
        Self { session: Session::open(options, open_device(Renderer::None).unwrap()).unwrap(), scratch }
    }

    fn key(&mut self, command: Command) {
        self.session.handle(Input::Command(command));
    }

    fn point_at(&mut self, point: Vec3) {
        self.session.handle(Input::Point(self.session.live().place_of(point).unwrap()));
    }

    fn click(&mut self, point: Vec3) {
        self.point_at(point);
        self.session.handle(Input::Press);
        self.session.handle(Input::Release);
    }

    /// Runs `frames` frames. Each is also drawn again, as it is when the camera moves during a pause.
    fn step(&mut self, frames: u32) {
        for _ in 0..frames {
            self.key(Command::Step);
            self.session.handle(Input::Turn(Vec2::ZERO));
            self.session.advance(Duration::ZERO);
        }
    }

    fn news(&mut self) -> String {
        self.session.take_messages().join("\n")
    }

    fn broken(&self) -> Vec<(String, u32)> {
        self.session.live().breaks().into_iter().map(|event| (event.object, event.pieces.unwrap())).collect()
    }

    /// Saves the play, plays on to the saved scene's end, and checks that `run` has the same breaks and the same last
    /// state.
    #[track_caller]
    fn save_and_replay(&mut self, name: &str) {
        self.key(Command::Save);
        assert_contains(&self.news(), &format!("{name}.toml --seed {SEED}"));
        exits(0, self.scratch.shatterbench(&format!("check out/{name}.toml")));
        let run = "run --renderer none --no-stills --runs 1 --profile native";
        exits(0, self.scratch.shatterbench(&format!("{run} out/{name}.toml --seed {SEED} --out {name}")));

        let manifest = self.scratch.json(&format!("{name}/run.json"));
        let method = &manifest["scenes"][0]["methods"][0];
        let run = manifest["runs"].as_array().unwrap().iter().find(|run| run["method"] == *method).unwrap();
        self.step(run["frames"].as_u64().unwrap() as u32 - self.session.live().frame());
        assert_eq!(run["state_hash"], self.session.state_hash().unwrap());
        let rows = self.scratch.rows(&format!("{name}/events.csv"));
        let replayed = rows.iter().filter(|row| row.text("event") == "break" && method == row.text("method"));
        let replayed = replayed.map(|row| (row.number("frame") as u32, row.text("object").to_owned()));
        let played = self.session.live().breaks().into_iter().map(|event| (event.frame, event.object));
        assert_eq!(replayed.collect::<Vec<_>>(), played.collect::<Vec<_>>());
    }
}

pub(crate) fn a_break_at_placed_sites_has_their_cells_and_replays() {
    let mut player = Player::open(Scratch::new(), WINDOW, "voronoi", &[]);
    player.key(Command::Choose(Mode::Sites));
    player.click(vec3(1.3, 1.5, 0.1));
    assert_contains(&player.news(), "Sites go on a breakable object");
    // The sites are the centres of a grid's squares, so their Voronoi cells are those squares.
    let grid: Vec<Vec2> =
        (0..25).map(|site| vec2(0.4 * (site % 5) as f32 - 0.8, 0.3 * (site / 5) as f32 + 0.9)).collect();
    grid.iter().chain(&grid[..3]).for_each(|site| player.click(site.extend(0.005)));
    assert_contains(&player.news(), "25 sites are the most");
    player.key(Command::Shatter);
    player.step(1);
    assert_eq!(player.broken(), [("pane".into(), 25)]);
    let live = player.session.live();
    let piece_at = |point: Vec2| live.pick(live.ray(live.place_of(point.extend(0.005)).unwrap())).unwrap();
    let (middle, corner) = (piece_at(grid[12]), piece_at(grid[12] + vec2(0.16, 0.11)));
    assert!(middle.is_on_one_body_with(&corner) && !middle.is_on_one_body_with(&piece_at(grid[12] + vec2(0.25, 0.0))));
    player.step(20);
    player.save_and_replay("window-played");

    // The next method replays the recorded play as its script.
    player.key(Command::NextMethod);
    player.step(1);
    assert_contains(&player.news(), "with `slice`");
    assert_eq!(player.broken(), [("pane".into(), 25)]);

    // Sites also work on one copy of a repeated mesh. `prefab` ignores them, and says that it has its own pieces.
    for (method, pieces) in [("voronoi", 3), ("prefab", 5)] {
        let mut player = Player::open(Scratch::new(), CROCKERY, method, &[]);
        player.key(Command::Choose(Mode::Sites));
        [[-0.35, -0.2], [-0.25, -0.2], [-0.3, -0.25]].into_iter().for_each(|[x, z]| player.click(vec3(x, 0.757, z)));
        player.key(Command::Shatter);
        assert_eq!(player.news().contains("cannot follow sites"), method == "prefab");
        player.step(1);
        assert_eq!(player.broken(), [("plate-2".into(), pieces)]);
        player.save_and_replay("crockery-played");
    }
}

pub(crate) fn a_plate_thrown_at_a_plate_breaks_both_and_replays() {
    let mut player = Player::open(Scratch::new(), CROCKERY, "voronoi", &[]);
    player.key(Command::Choose(Mode::Drag));
    player.click(vec3(0.0, 0.5, 0.5));
    assert_contains(&player.news(), "`table` is fixed");

    let start = vec3(-0.7, 0.757, -0.2);
    player.point_at(start);
    let held = player.session.live().pick(player.session.live().ray(player.session.live().place_of(start).unwrap()));
    let held = held.unwrap();
    player.session.handle(Input::Press);
    // A drag keeps its distance from the camera, so the target is straight up on the screen.
    let lifted = start + vec3(0.0, 1.75, -0.7).normalize() * 0.75;
    player.point_at(lifted);
    player.step(40);
    let live = player.session.live();
    let shown = live.place_of(live.locate(&held).unwrap()).unwrap();
    assert!(shown.distance(live.place_of(lifted).unwrap()) < 0.005 && player.broken().is_empty(), "{shown}");

    // The plate is released in mid-air, and has to fly the rest of the way.
    for frame in 1..=5 {
        player.point_at(lifted.lerp(vec3(0.1, 0.757, -0.2), frame as f32 / 7.0));
        player.step(1);
    }
    player.session.handle(Input::Release);
    player.step(2);
    assert!(player.broken().is_empty());
    player.step(30);
    let broken: Vec<String> = player.broken().into_iter().map(|(object, _)| object).collect();
    assert!(broken.contains(&"plate-1".into()) && broken.iter().any(|object| object != "plate-1"), "{broken:?}");
    player.save_and_replay("crockery-played");
}

pub(crate) fn keys_and_shots_replay_with_the_script_or_in_its_place() {
    // The script's bullet is small enough to decide Rapier's tolerances, and `background_frames` delays the breaks.
    let text = format!("{WINDOW}[[trigger]]\nobject = 'pane'\nkey = 'B'\nspeed = 2");
    let changes = ["shot.1.radius=0.002", "ball.radius=0.05", "limits.background_frames=3"];
    let mut player = Player::open(Scratch::new(), &text, "voronoi", &changes);
    player.session.handle(Input::Trigger("b".into()));
    player.step(10);
    assert_contains(&player.news(), "Frame 3: `pane` broke at (0.000, 1.500, 0.000) into 15 pieces.");
    player.session.handle(Input::Turn(vec2(0.1, 0.05)));
    player.session.handle(Input::Slide(vec2(0.05, 0.0)));
    player.click(vec3(0.5, 1.4, 0.0));
    let camera = player.session.live().scene().camera.position;
    player.save_and_replay("window-played");
    let saved = &player.scratch.json("window-played/run.json")["scenes"][0];
    assert_eq!(saved["shot"].as_array().unwrap().len(), 1);
    assert!(saved["camera"]["position"] == serde_json::json!(camera) && camera != [1.1, 1.75, 3.0]);

    player.key(Command::Reset);
    player.step(10);
    assert!(player.broken().is_empty());
    player.click(vec3(-0.5, 1.4, 0.0));
    player.save_and_replay("window-played-2");
    assert_eq!(player.scratch.json("window-played-2/run.json")["scenes"][0]["shot"].as_array().unwrap().len(), 3);
}

pub(crate) fn a_saved_scene_finds_its_files_and_overwrites_nothing() {
    let scratch = Scratch::new();
    scratch.write("in/art/it.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    image::RgbImage::new(2, 2).save(scratch.path("in/art/inside.png")).unwrap();
    scratch.write("out/scene-played.toml", "someone's own");
    let text = "format = 1\nduration_s = 1\ncamera = { position = [2, 2, 2], look_at = [0, 0, 0] }
        material.glass.inside.texture = 'art/inside.png'
        [[object]]\nname = 'it'\nmesh = 'art/it.obj'\nmaterial = 'glass'\nbreakable = true\nmethod = 'voronoi'";
    let mut player = Player::open(scratch, text, "slice", &[]);
    player.click(Vec3::splat(1.0 / 3.0));
    player.step(10);
    assert_eq!(player.broken().len(), 1);
    player.save_and_replay("scene-played-2");
    assert_eq!(player.scratch.read("out/scene-played.toml"), "someone's own");
    assert!(!player.scratch.read("out/scene-played-2.toml").contains(&player.scratch.path("").display().to_string()));
}

pub(crate) fn what_a_scene_cannot_hold_is_refused_and_play_goes_on() {
    let scratch = Scratch::new();
    scratch.write("out", "a file where the folder should be");
    let mut player = Player::open(scratch, WINDOW, "prefab", &[]);
    player.key(Command::Save);
    assert_contains(&player.news(), "Not saved in");
    (0..2001).for_each(|_| player.click(vec3(0.0, 1.5, 0.0)));
    assert_eq!(player.news(), "Not done: `shot` has 2001 entries; use at most 2000.");
    (0..1000).for_each(|_| player.session.handle(Input::Slide(vec2(50.0, 0.0))));

    std::fs::remove_file(player.scratch.path("out")).unwrap();
    player.key(Command::Save);
    assert_contains(&exits(0, player.scratch.shatterbench("check out/window-played.toml")).stdout, "shots: 2000");
}

pub(crate) fn a_node_of_a_level_is_shot_and_the_saved_scene_replays_it() {
    let scratch = Scratch::new();
    scratch.write("in/yard.gltf", &crate::levels::yard());
    let mut player = Player::open(scratch, crate::levels::SCENE, "voronoi", &["object.Wall.*.fracture.pieces=6"]);
    player.click(vec3(4.0, 1.0, 0.0));
    player.step(20);
    assert_eq!(player.broken(), [("Wall.001".into(), 6)]);
    player.save_and_replay("scene-played");
}
