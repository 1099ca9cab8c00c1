//! The material of each prop, from the values of `--material`.

use anyhow::{Result, anyhow, bail, ensure};
use globset::{GlobBuilder, GlobMatcher};
use shatterbench_results::Warning;
use shatterbench_results::costs::Prop;
use shatterbench_scene::Materials;

use crate::catalog;

/// One `PATTERN=NAME`.
struct MaterialRule {
    /// The rule as the user typed it.
    text: String,
    names: GlobMatcher,
    material: String,
}

/// The patterns in their order, and the material of the props that match none.
#[derive(Default)]
pub(crate) struct MaterialRules {
    rules: Vec<MaterialRule>,
    others: Option<String>,
}

impl MaterialRules {
    pub(crate) fn parse(values: &[String]) -> Result<Self> {
        let mut parsed = Self::default();
        for value in values {
            let (pattern, name) = value.rsplit_once('=').unzip();
            let material = catalog::material(&Materials::default(), name.unwrap_or(value))?.name;
            if let Some(pattern) = pattern {
                parsed.rules.push(MaterialRule { text: value.clone(), names: matcher(pattern, value)?, material });
            } else if let Some(earlier) = parsed.others.replace(material) {
                bail!(
                    "--material {value}: the props are of {earlier} already\n  \
                     help: give one of the two a pattern of names, as in 'bottle*={value}'"
                );
            }
        }
        Ok(parsed)
    }

    fn first_match(&self, name: &str) -> Option<usize> {
        self.rules.iter().position(|rule| rule.names.is_match(name))
    }

    /// Returns the material of the prop with this name, or `None` for the default.
    pub(super) fn of(&self, name: &str) -> Option<&str> {
        self.first_match(name).map(|index| self.rules[index].material.as_str()).or(self.others.as_deref())
    }

    /// Returns the values of `--material` as a plan stores them: quoted, and with the one that has no pattern last.
    pub(crate) fn values(&self) -> Vec<String> {
        let values = self.rules.iter().map(|rule| &rule.text).chain(&self.others);
        values.map(|value| serde_json::Value::from(value.as_str()).to_string()).collect()
    }

    /// Returns a warning for each pattern that gives its material to no prop. `library` has the props of all shards.
    pub(crate) fn warnings(&self, library: &[Prop]) -> Vec<Warning> {
        let deciding = Vec::from_iter(library.iter().filter_map(|prop| self.first_match(&prop.name)));
        let unused = self.rules.iter().enumerate().filter(|(index, _)| !deciding.contains(index));
        let warning = |(_, rule): (usize, &MaterialRule)| {
            let pattern = rule.text.clone();
            if library.iter().any(|prop| rule.names.is_match(&prop.name)) {
                Warning::PatternShadowed { pattern }
            } else {
                let example = library.first().map(|prop| prop.name.clone()).unwrap_or_default();
                Warning::PatternUnmatched { pattern, example }
            }
        };
        unused.map(warning).collect()
    }
}

/// Compiles a pattern, ignoring case. As in a .gitignore, a pattern with no slash matches a file's name in any folder.
fn matcher(pattern: &str, value: &str) -> Result<GlobMatcher> {
    let help = "help: write a pattern of names and a material, as in 'bottle*=glass' or 'kitchen/**=ceramic'";
    ensure!(!pattern.is_empty(), "--material {value}: the pattern is empty\n  {help}");
    let anywhere = if pattern.contains('/') { "" } else { "**/" };
    let glob = GlobBuilder::new(&format!("{anywhere}{pattern}"))
        .literal_separator(true)
        .case_insensitive(true)
        .backslash_escape(true)
        .build()
        .map_err(|error| anyhow!("--material {value}: {}\n  {help}", error.kind()))?;
    Ok(glob.compile_matcher())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(values: &[&str]) -> Result<MaterialRules> {
        MaterialRules::parse(&Vec::from_iter(values.iter().map(ToString::to_string)))
    }

    #[test]
    fn the_first_pattern_that_matches_wins_and_a_plain_name_takes_the_rest() {
        let rules = parse(&["wood", "bottle*=glass", "kitchen/**=ceramic", "a=b.glb=concrete"]).unwrap();
        for (name, material) in [
            ("bottle_A.glb", "glass"),
            ("kitchen/shelf/Bottle.GLB", "glass"),
            ("kitchen/shelf/cup.glb", "ceramic"),
            ("bottles/crate.glb", "wood"),
            ("old/kitchen/cup.glb", "wood"),
            ("a=b.glb", "concrete"),
        ] {
            assert_eq!(rules.of(name), Some(material), "{name}");
        }
        assert_eq!(parse(&["bottle*=glass"]).unwrap().of("keg.glb"), None);
    }

    #[test]
    fn a_pattern_with_no_effect_is_named_with_its_cause() {
        let library = [Prop { name: "bottle.glb".into(), path: Default::default(), fault: None }];
        let warnings = parse(&["*.glb=wood", "bottle*=glass", "bottle=glass"]).unwrap().warnings(&library);
        let warnings = shatterbench_report::warning_texts(&warnings);
        let [hidden, unmatched] = &warnings[..] else { panic!("{warnings:?}") };
        assert!(hidden.contains("'bottle*=glass'") && hidden.contains("an earlier pattern"), "{hidden}");
        assert!(unmatched.contains("'bottle=glass'") && unmatched.contains("matches no prop"), "{unmatched}");
    }

    #[test]
    fn a_bad_value_is_refused() {
        for (values, cause) in [
            (&["nothing*=glas"][..], "did you mean `glass`?"),
            (&["=glass"], "the pattern is empty"),
            (&["[a=glass"], "unclosed character class"),
            (&["wood", "glass"], "of wood already"),
        ] {
            let error = parse(values).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
