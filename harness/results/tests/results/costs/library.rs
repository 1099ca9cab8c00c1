use std::fs;
use std::path::{Path, PathBuf};

use shatterbench_results::costs::{Plan, Prop, Shard};

fn names_in(root: &Path, inputs: &[&str]) -> Result<Vec<String>, String> {
    let inputs: Vec<PathBuf> = inputs.iter().map(|input| root.join(input)).collect();
    let props = Prop::find_all(&inputs, |path| path.extension().is_some_and(|it| it == "glb"));
    let root = format!("{}/", root.display()).replace('\\', "/");
    Ok(props.map_err(|error| error.cause())?.iter().map(|prop| prop.name.replace(&root, "")).collect())
}

#[test]
fn each_prop_is_found_once_and_gets_a_name_of_its_own() {
    let root = tempfile::tempdir().unwrap();
    for file in ["kit/b.glb", "kit/deep/b.glb", "kit/a.png", "kit/._b.glb", "kit/.git/c.glb", "more/b.glb", "art/a.png"]
    {
        fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
        fs::write(root.path().join(file), "").unwrap();
    }
    let names = |inputs: &[&str]| names_in(root.path(), inputs);
    assert_eq!(names(&["kit", "kit/deep/../b.glb"]).unwrap(), ["b.glb", "deep/b.glb"]);
    let mut both = names(&["more", "kit"]).unwrap();
    both.sort();
    assert_eq!(both, ["deep/b.glb", "kit/b.glb", "more/b.glb"]);
    // A missing file is still listed, because reading it will say what is wrong.
    assert_eq!(names(&["absent.txt"]).unwrap(), ["absent.txt"]);
    assert!(names(&["art"]).unwrap_err().contains("no glTF, GLB, FBX, OBJ or STL file"));
}

#[cfg(unix)]
#[test]
fn a_broken_link_to_a_prop_is_its_fault_and_a_loop_ends() {
    let root = tempfile::tempdir().unwrap();
    for (target, link) in [("gone", "lost.glb"), ("gone", "lost.png"), (".", "again")] {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    let props = Prop::find_all(&[root.path().into()], |path| path.extension().is_some_and(|it| it == "glb")).unwrap();
    assert_eq!(props.len(), 1);
    assert!(props[0].name == "lost.glb" && props[0].fault.as_ref().unwrap().contains("cannot read"));
}

#[test]
fn the_shards_hold_each_prop_once_and_differ_by_one_at_most() {
    for (props, of) in [(20, 8), (3, 64), (7, 1)] {
        let shard = |number| format!("{number}/{of}").parse::<Shard>().unwrap().take((0..props).collect());
        let shards: Vec<Vec<usize>> = (1..=of).map(shard).collect();
        assert!(shards.iter().all(|shard| shard.len() == props / of || shard.len() == props / of + 1));
        let mut all = shards.concat();
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter(0..props));
    }
    for text in ["0/8", "9/8", "1/0", "2", "1/65", "-1/2", "a/b", "1/2/3", ""] {
        assert!(text.parse::<Shard>().is_err(), "{text}");
    }
}

#[test]
fn a_job_that_is_too_large_is_refused_until_it_is_sharded() {
    let prop = |number| Prop { name: format!("{number}.glb"), path: PathBuf::new(), fault: None };
    let plan = |shard| Plan::new((0..2501).map(prop).collect(), shard, vec![8, 15], vec![1], Default::default());
    assert!(plan(None).unwrap_err().cause().contains("come to 5002"));
    assert_eq!(plan("2/2".parse().ok()).unwrap().1.len(), 1250);
}
