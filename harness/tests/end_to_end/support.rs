//! Runs the commands in a scratch folder, and reads their files without the project's own readers.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// The environment variable that makes the test binary act as a harness. Its value says which methods the harness has.
pub(crate) const AS_HARNESS: &str = "SHATTERBENCH_TEST_AS_HARNESS";
/// The value of [`AS_HARNESS`] for the built-in methods alone.
pub(crate) const BUILT_IN: &str = "built-in";
/// The value of [`AS_HARNESS`] that adds the rigged methods.
pub(crate) const RIGGED: &str = "rigged";
/// The command that runs the scene `window` just long enough for both shots, with nothing that needs a graphics driver.
pub(crate) const QUICK: &str = "run --renderer none --no-stills --set duration_s=1.2";

pub(crate) struct Scratch(TempDir);

pub(crate) struct Output {
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Returns standard error followed by standard output, which is the order in which a job prints them.
    pub(crate) fn both(&self) -> String {
        format!("{}{}", self.stderr, self.stdout)
    }

    /// Asserts that no line is over 100 characters wide, and that no warning is printed twice.
    #[track_caller]
    pub(crate) fn assert_is_tidy(&self) {
        let printed = self.both();
        assert_eq!(printed.lines().find(|line| line.chars().count() > 100), None, "{printed}");
        let paragraphs = unwrapped(&printed);
        for warning in paragraphs.lines().filter_map(|line| line.strip_prefix("! ").or(line.strip_prefix("warning: ")))
        {
            assert_eq!(paragraphs.matches(warning).count(), 1, "{warning:?} in:\n{printed}");
        }
    }
}

pub(crate) struct Row(HashMap<String, String>);

impl Row {
    pub(crate) fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    pub(crate) fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap()
    }
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Returns a command for the binary that users get, which reads the real clock. Arguments are split at spaces.
    pub(crate) fn installed(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_shatterbench").into(), arguments)
    }

    /// Returns a command for the harness with the built-in methods, on a simulated clock.
    pub(crate) fn shatterbench(&self, arguments: &str) -> Command {
        self.harness(BUILT_IN, arguments)
    }

    /// Returns a command for the harness with both the built-in and the rigged methods.
    pub(crate) fn rigged(&self, arguments: &str) -> Command {
        self.harness(RIGGED, arguments)
    }

    fn harness(&self, methods: &str, arguments: &str) -> Command {
        let mut command = self.command(std::env::current_exe().unwrap(), arguments);
        command.env(AS_HARNESS, methods);
        command
    }

    pub(crate) fn command(&self, program: PathBuf, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub(crate) fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(|row| Row(row.unwrap())).collect()
    }

    pub(crate) fn files_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[track_caller]
pub(crate) fn exits(status: i32, mut command: Command) -> Output {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stdout}\n{stderr}");
    Output { stdout, stderr }
}

/// Joins each indented line to the line before, which undoes the wrapping of a terminal's paragraphs.
pub(crate) fn unwrapped(text: &str) -> String {
    text.replace("\n    ", " ").replace("\n  ", " ")
}

/// Asserts that the text has these words, wherever its lines were wrapped.
#[track_caller]
pub(crate) fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected) || unwrapped(text).contains(expected), "no {expected:?} in:\n{text:.3000}");
}

pub(crate) fn median<'a>(rows: impl IntoIterator<Item = &'a Row>, column: &str) -> f64 {
    let mut values: Vec<f64> = rows.into_iter().map(|row| row.number(column)).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Hides every Vulkan driver from a command.
pub(crate) fn without_drivers(mut command: Command) -> Command {
    command.env("WGPU_BACKEND", "vulkan").env("VK_DRIVER_FILES", "none.json").env("VK_ICD_FILENAMES", "none.json");
    command
}
