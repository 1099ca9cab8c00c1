//! Starts a program under callgrind.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const VALGRIND: &str = "valgrind";
const DUMP_NAME: &str = "dump";
/// Valgrind counts each byte of a `rep movsb` or `rep stosb` as an instruction, which would make copying a third of
/// a frame. These thresholds of 1 TB keep glibc's `memcpy` and `memset` to their vector loops.
const GLIBC_TUNABLES: &str =
    "glibc.cpu.x86_rep_movsb_threshold=0x10000000000:glibc.cpu.x86_rep_stosb_threshold=0x10000000000";

/// Returns valgrind's version, as in `valgrind-3.19.0`, or the reason why valgrind cannot be started.
pub fn valgrind_version() -> io::Result<String> {
    let output = Command::new(VALGRIND).args(["--command-line-only=yes", "--tool=callgrind", "--version"]).output()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(io::Error::other(text(&output.stderr))) }
}

/// Returns a command that runs `program` under callgrind, which counts nothing until it is asked to. The dumps go into
/// `folder`. Arguments that are added to the command go to the program.
pub fn command(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(VALGRIND);
    // The user's ~/.valgrindrc and VALGRIND_OPTS could turn on a cache model, or change the files' format.
    command.args(["--command-line-only=yes", "--tool=callgrind", "--quiet", "--vgdb=no", "--instr-atstart=no"]);
    // Mangled names keep the instances of a generic function apart.
    command.args(["--demangle=no", "--separate-recs=1"]);
    // Valgrind gives `%` a meaning in this option, so the folder's name goes through a variable.
    command.arg(format!("--callgrind-out-file=%q{{SHATTERBENCH_DUMPS}}/{DUMP_NAME}"));
    command.env("SHATTERBENCH_DUMPS", folder).env("GLIBC_TUNABLES", GLIBC_TUNABLES).arg(program);
    command
}

/// Returns the path of the file that a program's dump request writes. The first request has the number 1.
pub fn dump_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{DUMP_NAME}.{number}"))
}
