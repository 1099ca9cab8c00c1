//! Follows docs/tutorial.md as it is written.

use std::path::Path;

use crate::support::{AS_HARNESS, BUILT_IN, Scratch, assert_contains, exits};

/// Saves each TOML block under the name in its first line, and runs each line of each shell block.
pub(crate) fn every_command_of_the_tutorial_runs_from_an_empty_folder() {
    let tutorial = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/tutorial.md")).unwrap();
    let (scratch, mut commands) = (Scratch::new(), Vec::new());
    for block in tutorial.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        match language {
            "toml" => scratch.write(text.lines().next().unwrap().strip_prefix("# ").unwrap(), text),
            "sh" => text.lines().for_each(|line| run(&scratch, line)),
            _ => continue,
        }
        commands.extend(text.lines().filter_map(|line| line.strip_prefix("shatterbench ")?.split(' ').next()));
    }
    for command in ["run", "view", "record", "tune", "gate"] {
        assert!(commands.contains(&command), "the tutorial has no `{command}`");
    }
}

fn run(scratch: &Scratch, line: &str) {
    let mut shell = scratch.command("sh".into(), "-c");
    shell.arg(format!("shatterbench() {{ \"$0\" \"$@\"; }}\n{line}")).arg(std::env::current_exe().unwrap());
    shell.env(AS_HARNESS, BUILT_IN).env_remove("DISPLAY").env("GIT_CONFIG_GLOBAL", "/dev/null");
    for role in ["AUTHOR", "COMMITTER"] {
        shell.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
    }
    if line.starts_with("shatterbench view") {
        // A window would wait to be closed. With no display, the viewer stops once it has read its arguments.
        assert_contains(&exits(2, shell).stderr, "no display");
    } else {
        exits(if line.ends_with("# exits with 1") { 1 } else { 0 }, shell);
    }
}
