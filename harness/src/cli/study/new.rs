use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use shatterbench_report::{BlindClip, study_page};
use shatterbench_results::study::Key;
use shatterbench_results::{claim_folder, replace_file};

use crate::cli::measuring::parse_label;
use crate::console;

#[derive(clap::Args)]
#[command(after_help = "Example: shatterbench study new prefab.gif voronoi.gif --material glass --out study")]
pub(super) struct Args {
    /// A GIF clip, as `record` writes
    first: PathBuf,
    /// The GIF clip to compare it with
    second: PathBuf,
    /// A clip's name in the tally; give it once for each clip [default: the files' names]
    #[arg(long = "name", value_name = "NAME", value_parser = parse_label)]
    names: Vec<String>,
    /// The material that breaks in the clips, for the question on which clip is more like it
    #[arg(long, value_name = "WORD", value_parser = parse_label)]
    material: Option<String>,
    /// A new or empty folder for the page that viewers get
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A new file outside the --out folder, for the key that says which clip is which [default: DIR-key.json]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let names = names(&args)?;
    let key_path = key_path(&args)?;
    let clips = [BlindClip::read(&args.first)?, BlindClip::read(&args.second)?];
    let random = || getrandom::u64().map_err(|error| anyhow!("the system gave no random number: {error}"));
    let key = Key::new(names, args.material, [random()?, random()?]);

    claim_folder(&args.out)?;
    // The key is written first, because a page must never exist without its key.
    key.write(&key_path)?;
    let page = args.out.join("index.html");
    replace_file(&page, study_page(&key, &clips).as_bytes()).inspect_err(|_| drop(std::fs::remove_file(&key_path)))?;

    console::warn(warnings(&key, &clips, &args.out));
    console::result(format_args!(
        "Page: {}\nKey:  {}\n\nHost or send the page, and keep the key from the viewers. Look at the page first: words drawn \
         in a clip stay in it.\nThen: shatterbench study tally ANSWERS --key {1:?}",
        page.display(),
        key_path.display()
    ))
}

fn names(args: &Args) -> Result<[String; 2]> {
    let help = "help: name both clips, as in --name old --name new";
    let stem = |path: &Path| {
        parse_label(&path.file_stem().unwrap_or_default().to_string_lossy()).map_err(|cause| {
            anyhow!("{}: the file's name cannot be used as a clip's name: {cause}\n  {help}", path.display())
        })
    };
    let [first, second] = match &args.names[..] {
        [] => [stem(&args.first)?, stem(&args.second)?],
        [first, second] => [first.clone(), second.clone()],
        names => bail!("there are 2 clips, and --name gave {}\n  {help}", names.len()),
    };
    ensure!(first != second, "both clips are named `{first}`\n  {help}");
    Ok([first, second])
}

fn key_path(args: &Args) -> Result<PathBuf> {
    let folder = resolved(&args.out);
    let beside = |folder: &Path| {
        let mut name = folder.file_name()?.to_owned();
        name.push("-key.json");
        Some(folder.with_file_name(name))
    };
    // A folder such as `.` has no name until it is resolved.
    let path = args.key.clone().or_else(|| beside(&args.out)).or_else(|| beside(&folder)).unwrap_or(folder.clone());
    ensure!(
        !resolved(&path).starts_with(&folder),
        "{}: the key would be inside the folder that viewers get\n  help: choose another place with --key",
        path.display()
    );
    ensure!(
        path.symlink_metadata().is_err(),
        "{}: already exists\n  help: choose another --out or --key; answers cannot be read without their key, so none \
         is ever overwritten",
        path.display()
    );
    Ok(path)
}

/// Resolves the links and `..` in a path, whether or not its end exists yet.
fn resolved(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or(path.into()).components() {
        match part {
            Component::ParentDir => drop(place.pop()),
            _ => place.push(part),
        }
        // On Windows a drive's letter alone means the current folder on that drive.
        if !matches!(part, Component::Prefix(_)) {
            place = place.canonicalize().unwrap_or(place);
        }
    }
    place
}

fn warnings(key: &Key, [first, second]: &[BlindClip; 2], out: &Path) -> Vec<String> {
    let mut warnings = Vec::new();
    if first == second {
        warnings.push("The two clips are the same.".into());
    } else if first.size != second.size {
        let [first, second] = [first.size, second.size].map(|[width, height]| format!("{width}x{height}"));
        warnings.push(format!("The clips are {first} and {second} pixels, which may sway viewers. Record both alike."));
    }
    let folder = resolved(out).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // Names of one or two letters are ignored, because they turn up in any word.
    let is_shown = |name: &&String| name.len() > 2 && folder.contains(&name.to_lowercase());
    if let Some(name) = key.names.iter().find(is_shown) {
        warnings.push(format!("The folder's name has `{name}` in it. Rename it before viewers see it."));
    }
    warnings
}
