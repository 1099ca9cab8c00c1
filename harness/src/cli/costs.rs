use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::Resettable;
use clap::{Arg, ArgAction, value_parser};
use shatterbench_assets::{is_model, is_readable_model};
use shatterbench_report::{CostsReport, printable, warning_texts};
use shatterbench_results::costs::{Costs, Plan, Prop, Shard};
use shatterbench_results::stats::MIN_RUNS_FOR_CONFIDENCE;
use shatterbench_scene::PIECES;

use super::measuring::MeasuringArgs;
use crate::catalog::{self, Catalog};
use crate::console;
use crate::costs::{MaterialRules, Pricing};
use crate::loading;
use crate::runner::{self, Launcher, interrupt};
use crate::workload::Selection;

const DEFAULT_RUNS: u32 = MIN_RUNS_FOR_CONFIDENCE as u32;
const MAX_PIECE_COUNTS: usize = 16;

/// Lifts an option's need for `--mesh`, since in `costs` the options of `run --mesh` apply to every prop.
fn for_every_prop(arg: Arg) -> Arg {
    arg.requires(Resettable::Reset)
}

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example: shatterbench costs props --material wood --material 'bottle*=glass' --pieces 8,30 --out prices",
    mut_arg("scenes", |arg| arg.value_name("DIR|MESH").default_value(None).required_unless_present("mesh")
        .help("glTF, GLB, FBX, OBJ or STL files, and folders to search for them")),
    mut_arg("mesh", |arg| arg.hide(true)),
    mut_arg("material", |arg| for_every_prop(arg).action(ArgAction::Append).value_name("[PATTERN=]NAME")
        .help("The material of all props, or of those whose names match a pattern, as in 'bottle*=glass'; repeat \
               for more. The first pattern that matches wins [default: concrete]")),
    mut_arg("scale", for_every_prop),
    mut_arg("node", for_every_prop),
    mut_arg("thickness", for_every_prop),
    mut_arg("hollow", for_every_prop),
    mut_arg("prefab_mesh", for_every_prop),
    mut_arg("runs", |arg| arg.help("Runs of each prop, method and profile [default: 6]")),
    mut_arg("no_stills", |arg| arg.help("Leave the pictures of the props out of the report")),
    mut_arg("out", |arg| arg.help("A new or empty folder, or that of a job to resume [default: a new one in reports/]"))
)]
pub(super) struct Args {
    /// The piece counts to price, as in 8,15,50 [default: the material's]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    #[arg(value_parser = value_parser!(u32).range(i64::from(*PIECES.start())..=i64::from(*PIECES.end())))]
    pieces: Vec<u32>,
    /// Price only part K of N of the props, as in 2/8. `report` merges the folders of all parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    // This takes every value of the `--material` that `measuring` declares, so it has to come before that.
    #[arg(from_global)]
    material: Vec<String>,
    #[command(flatten)]
    measuring: MeasuringArgs,
}

pub(super) fn execute(Args { mut pieces, shard, material, measuring }: Args, catalog: &Catalog) -> Result<()> {
    let asked = &measuring.selection;
    pieces.sort_unstable();
    pieces.dedup();
    ensure!(
        pieces.len() <= MAX_PIECE_COUNTS,
        "--pieces: a job takes at most {MAX_PIECE_COUNTS} piece counts\n  help: give fewer"
    );
    let sets_pieces = |set: &String| set.split_once('=').is_some_and(|(key, _)| key.trim().ends_with(".pieces"));
    ensure!(
        pieces.is_empty() || !asked.overrides.iter().any(sets_pieces),
        "--pieces: a --set gives a count of pieces too\n  help: keep one of them"
    );
    let materials = MaterialRules::parse(&material)?;
    let library = find_props(&[&asked.scenes[..], asked.asset.mesh.as_slice()].concat())?;
    ensure!(
        asked.asset.prefab_mesh.is_none() || library.len() == 1,
        "--prefab-mesh: it holds the pieces of one prop, but {} props were given\n  help: price that prop alone",
        library.len()
    );
    let options = options(asked, &materials, measuring.runs.unwrap_or(DEFAULT_RUNS))?;
    let unused = warning_texts(&materials.warnings(&library));
    console::warn(unused.iter().map(|warning| printable(warning)));
    let (mut plan, props) = Plan::new(library, shard, pieces, measuring.seeds()?, options)?;
    plan.warnings = unused;

    loading::limit_to(measuring.timeout());
    interrupt::watch();
    let pricing = Pricing::read(plan, props, asked, &materials, catalog)?;
    let launcher = Launcher::new(runner::this_executable()?, measuring.timeout());
    let job = pricing.first_workload().map(|workload| measuring.job(workload, DEFAULT_RUNS, &launcher)).transpose()?;
    let folder = measuring.out.clone().map_or_else(|| super::output_folder(None, "-costs"), Ok)?;
    let _lock = pricing.run(job.as_ref(), &launcher, &folder)?;

    let costs = Costs::read(std::slice::from_ref(&folder))?;
    publish(&costs, &folder)?;
    let folder = folder.display();
    ensure!(!interrupt::has_come(), "interrupted\n  help: the same command with --out {folder} goes on from here");
    let failed = costs.assets.iter().filter(|asset| !asset.faults.is_empty()).count();
    ensure!(
        failed == 0,
        "props not priced in full: {failed} of {}, as listed above\n  \
         help: the same command with --out {folder} tries only those again",
        costs.assets.len()
    );
    Ok(())
}

/// Finds the props, and warns of model files in formats that cannot be read. That is no error, since a source file
/// often lies beside its export.
fn find_props(inputs: &[PathBuf]) -> Result<Vec<Prop>> {
    let mut others = Vec::new();
    let found = Prop::find_all(inputs, |path| {
        let is_other = is_model(path) && path.extension().is_some_and(|it| !it.eq_ignore_ascii_case("mtl"));
        others.extend((is_other && !is_readable_model(path)).then(|| path.display().to_string()));
        is_readable_model(path)
    });
    console::warn(others.first().map(|first| {
        printable(&format!("files left out, as their formats are not read: {}, the first being {first}", others.len()))
    }));
    Ok(found?)
}

/// Returns the options that a resumed job and every shard must share. The others are in each run.json, and are checked
/// there.
fn options(asked: &Selection, materials: &MaterialRules, runs: u32) -> Result<BTreeMap<String, String>> {
    let overrides = asked.parse_overrides()?;
    let profiles = asked.profiles.iter().map(|profile| Ok(catalog::profile(profile, &overrides)?.name));
    let lists = [
        ("--method", asked.methods.clone()),
        ("--profile", profiles.collect::<Result<_>>()?),
        ("--material", materials.values()),
        ("--set", asked.overrides.clone()),
        ("--runs", vec![runs.to_string()]),
    ];
    let given = lists.into_iter().filter(|(_, values)| !values.is_empty());
    let mut options: BTreeMap<String, String> =
        given.map(|(flag, values)| (flag.into(), values.join(&format!(" {flag} ")))).collect();
    let of_mesh = serde_json::to_value(&asked.asset)?;
    let of_mesh = of_mesh.as_object().into_iter().flatten().filter(|(key, value)| *key != "mesh" && !value.is_null());
    options.extend(of_mesh.map(|(key, value)| (format!("--{}", key.replace('_', "-")), value.to_string())));
    Ok(options)
}

/// Prints the advice and writes the files. Printing comes first, so that a full disk does not hide the advice.
pub(super) fn publish(costs: &Costs, folder: &Path) -> Result<()> {
    let report = CostsReport(costs);
    let printed = console::result(report.text());
    costs.write_csv(folder)?;
    let page = report.write(folder)?;
    printed.and(console::result(format_args!("\nReport: {}", page.display())))
}
