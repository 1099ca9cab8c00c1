//! Reads a commit's files out of the user's repository, and writes nothing into it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, bail, ensure};

/// A commit of the repository that holds the current folder.
pub(super) struct Commit {
    /// The working tree's root.
    pub root: PathBuf,
    pub id: String,
}

/// Runs git, and returns its output, or its error text as the inner error.
fn run(command: &mut Command) -> Result<Result<String, String>> {
    let output = command
        .output()
        .map_err(|error| anyhow!("cannot run git: {error}\n  help: install git, or give --baseline a binary"))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    Ok(if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) })
}

fn rev_parse<const N: usize>(arguments: [&OsStr; N]) -> Result<Result<String, String>> {
    run(Command::new("git").arg("rev-parse").args(arguments))
}

/// Returns the root of the repository that holds the current folder, or `None` if there is none or git is absent.
pub(super) fn repository_root() -> Option<PathBuf> {
    Some(rev_parse(["--show-toplevel".as_ref()]).ok()?.ok()?.into())
}

fn commit_id(prefix: &str, reference: &OsStr) -> Result<Option<String>> {
    let name: OsString = [prefix.as_ref(), reference, "^{commit}".as_ref()].into_iter().collect();
    Ok(rev_parse(["--verify".as_ref(), "--quiet".as_ref(), "--end-of-options".as_ref(), &name])?.ok())
}

impl Commit {
    pub(super) fn find(reference: &OsStr) -> Result<Self> {
        let option = format!("--baseline {}", reference.display());
        let root = rev_parse(["--show-toplevel".as_ref()])?.map_err(|complaint| {
            anyhow!("{option}: there is no such file, and git says: {complaint}\n  help: run the gate inside your repository, or give the path of a binary")
        })?;
        // A shallow clone is refused, because there a branch's name often points at the very commit that is checked
        // out.
        ensure!(
            rev_parse(["--is-shallow-repository".as_ref()])? != Ok("true".into()),
            "{option}: this is a shallow clone\n  help: run `git fetch --unshallow`; with actions/checkout, set `fetch-depth: 0`"
        );
        match (commit_id("", reference)?, commit_id("origin/", reference)?) {
            (Some(id), _) => Ok(Self { root: root.into(), id }),
            (None, Some(_)) => {
                bail!("{option}: there is no such local ref\n  help: did you mean `origin/{}`?", reference.display())
            }
            (None, None) => bail!(
                "{option}: there is no such file or git ref\n  help: check the name with `git branch --all`, or fetch it"
            ),
        }
    }

    /// Makes `folder` hold the commit's files. With the same `index` as last time, only those that
    /// differ are written, so a build there is redone only as far as it has to be.
    pub(super) fn export(&self, folder: &Path, index: &Path) -> Result<()> {
        std::fs::create_dir_all(folder)
            .map_err(|error| anyhow!("{}: cannot make the folder: {error}", folder.display()))?;
        let mut command = Command::new("git");
        // An index of our own leaves the user's alone. Unlike `git archive`, this runs filters such as LFS.
        command.current_dir(&self.root).env("GIT_INDEX_FILE", index).arg("--work-tree").arg(folder);
        for setting in ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "submodule.recurse"] {
            command.args(["-c", &format!("{setting}=false")]);
        }
        run(command.args(["read-tree", "--reset", "-u", &self.id]))?
            .map(drop)
            .map_err(|complaint| anyhow!("git cannot read the baseline's files: {complaint}\n  help: check the disk's space, or fetch the commit again"))
    }
}
