//! Tests of what a command says of the meshes that it mends (repairs), and of stopping it while it mends.

use std::process::{Command, Stdio};

use shatterbench::fracture::DVec3;

use crate::browser::wait_for;
use crate::props::block;
use crate::support::{Scratch, assert_contains, exits, unwrapped};

const MEASURING: &str = "--renderer none --no-stills --runs 1 --profile native";
/// The number of loose leaves in the slow mesh. Each becomes a solid of its own, so mending them takes several times
/// the shortest `--timeout`.
const LEAVES: u32 = 400_000;

pub(crate) fn routine_repairs_take_one_line_and_a_guess_names_its_node() {
    let scratch = Scratch::new();
    let inward = |name: &str, x: f64| {
        // The block gets its missing underside, and is mirrored so that all its faces point inward.
        block(name, [x + 1.0, 0.0, 0.0], [-1.0, 1.0, 1.0]) + "f -8 -7 -3 -4\n"
    };
    let flag = "o flag\nv 6 0 0\nv 8 0 0\nv 8 1 0\nv 6 1 0\nf -4 -3 -2 -1\n";
    scratch.write("kit.obj", &(inward("<b>one", 0.0) + &inward("two", 3.0) + flag));
    let object = |(node, number): (&str, u32)| {
        format!("[[object]]\nname = \"o{number}\"\nmesh = \"kit.obj\"\nnode = \"{node}\"\nbreakable = true\n")
    };
    let objects: String = ["<b>one", "two", "flag"].into_iter().zip(0..).map(object).collect();
    let camera = "camera = { position = [4, 2, 9], look_at = [4, 0, 0] }";
    scratch.write("yard.toml", &format!("format = 1\nduration_s = 0.2\n{camera}\n{objects}"));

    let output = exits(0, scratch.shatterbench(&format!("run yard.toml {MEASURING} --method voronoi --out out")));
    let printed = unwrapped(&output.both());
    let of_kit: Vec<&str> = printed.lines().filter(|line| line.contains("kit.obj")).collect();
    let [guess, routine] = of_kit[..] else { panic!("{printed}") };
    assert_contains(guess, "kit.obj: `flag`: gave 1 sheet a thickness");
    assert_contains(routine, "kit.obj: 2 meshes needed routine repairs");

    let detail = "kit.obj, node two: turned 12 triangles that faced inward";
    assert_contains(&exits(0, scratch.shatterbench("check yard.toml")).stderr, detail);
    for report in ["out/report.html", "out/summary.md"].map(|name| scratch.read(name)) {
        assert_contains(report.split_once("Routine repairs").unwrap().1, detail);
        assert!(report.contains("node &lt;b") && !report.contains("<b>one"));
    }
}

/// Returns a folder with a binary STL file of loose leaves, and each command that mends that file.
fn slow_to_mend() -> (Scratch, Vec<Command>) {
    let scratch = Scratch::new();
    let mut stl = [&[0; 80][..], &LEAVES.to_le_bytes()].concat();
    for leaf in 0..LEAVES {
        let stalk = (DVec3::new(2f64.sqrt(), 3f64.sqrt(), 5f64.sqrt()) * f64::from(leaf)).fract();
        let (along, across) = ((stalk * 97.0).fract() - 0.5).normalize().any_orthonormal_pair();
        let vectors = [DVec3::ZERO, stalk, stalk + 0.02 * along, stalk + 0.02 * across];
        stl.extend(vectors.iter().flat_map(|it| it.as_vec3().to_array()).flat_map(f32::to_le_bytes).chain([0; 2]));
    }
    std::fs::write(scratch.path("bush.stl"), stl).unwrap();
    scratch.write("temporary/kept", "");
    let commands = [
        "check bush.stl bush.stl".into(),
        "bake bush.stl --out out.glb".into(),
        "record --mesh bush.stl --out out.gif".into(),
        format!("run --mesh bush.stl {MEASURING} --out out"),
        format!("costs bush.stl {MEASURING} --out out"),
        format!("capacity --mesh bush.stl --vary fracture.pieces {MEASURING} --out out"),
    ];
    let command = |arguments: &String| {
        let mut command = scratch.shatterbench(&format!("{arguments} --hollow 0.001"));
        command.env("TMPDIR", scratch.path("temporary"));
        command
    };
    let commands = commands.iter().map(command).collect();
    (scratch, commands)
}

#[track_caller]
fn assert_nothing_is_left(scratch: &Scratch) {
    assert_eq!(scratch.files_in("."), ["bush.stl", "temporary"]);
    assert_eq!(scratch.files_in("temporary"), ["kept"]);
}

pub(crate) fn a_timeout_stops_each_command_while_it_mends() {
    let (scratch, commands) = slow_to_mend();
    for mut command in commands {
        command.args(["--timeout", "2"]);
        let errors = exits(2, command).stderr;
        assert_eq!(
            errors.matches("error: bush.stl: it was not mended in 2 s\n  help: --timeout").count(),
            1,
            "{errors}"
        );
        assert_nothing_is_left(&scratch);
    }
}

pub(crate) fn an_interrupt_stops_each_command_while_it_mends() {
    let (scratch, commands) = slow_to_mend();
    for mut command in commands {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_for("the mending to start", || {
            let mut threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().flatten();
            threads.find(|it| std::fs::read_to_string(it.path().join("comm")).is_ok_and(|name| name == "mending\n"))
        });
        let mut interrupt = scratch.command("sh".into(), "-c");
        interrupt.arg(format!("kill -INT {}", child.id()));
        exits(0, interrupt);
        let output = child.wait_with_output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{command:?}: {errors}");
        assert!(errors.ends_with("error: interrupted\n") || errors.contains("while it was being mended"), "{errors}");
        // A command that had finished mending would have warned of the leaves.
        assert!(!errors.contains("warning") && output.stdout.is_empty(), "{errors}");
        assert_nothing_is_left(&scratch);
    }
}
