//! The `--set` option, which changes one key of a scene or a profile.

use std::fmt;
use std::str::FromStr;

use toml::Value;

use super::kind::Kind;
use super::object_key::{ObjectKey, parts_of};
use crate::data::scene::Scene;
use crate::data::{fracture, profile};
use crate::error::InputError;
use crate::pattern::NamePattern;
use crate::suggest::{suggestion, suggestion_for_pattern};

const PROFILE_PREFIX: &str = "profile";
/// The most dotted parts that a key may have, which is more than any real key needs.
const MAX_KEY_PARTS: usize = 8;

/// One `--set KEY=VALUE`. A key that starts with `profile.` changes the profiles, any other the scenes.
#[derive(Debug, Clone)]
pub struct Override {
    text: String,
    key: String,
    kind: Kind,
    path: Vec<String>,
    value: Value,
}

impl FromStr for Override {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let refuse = |cause: &str, help: &str| InputError::new(format!("--set {text}"), cause, help);
        let example = "write KEY=VALUE, as in `fracture.pieces=100` or `profile.target_fps=60`";
        let (key, value) = text.split_once('=').ok_or_else(|| refuse("there is no `=`", example))?;
        let mut path = parts_of(key);
        let value = value.trim();
        // An object's name can hold any number of dots, so it counts as one part here. Where it really ends is known
        // only once the scene is loaded.
        let own_parts =
            ObjectKey::parse(key, |_| false).map_or(path.clone(), |key| [vec![key.target], key.path].concat());
        if own_parts.iter().any(String::is_empty) || own_parts.len() > MAX_KEY_PARTS || value.is_empty() {
            return Err(refuse("this is not a key and a value", example));
        }

        let kind = if path[0] == PROFILE_PREFIX && path.len() > 1 { Kind::Profile } else { Kind::Scene };
        if kind == Kind::Profile {
            path.remove(0);
        } else if path.len() > 1 && strsim::damerau_levenshtein(&path[0], PROFILE_PREFIX) <= 2 {
            return Err(refuse(&format!("unknown key `{}`", path[0]), &suggestion(&path[0], [PROFILE_PREFIX])));
        } else if profile::OWN_KEYS.contains(&path[0].as_str()) {
            return Err(refuse(
                "this is a profile's key",
                &format!("did you mean `{PROFILE_PREFIX}.{}`?", path.join(".")),
            ));
        }

        if kind == Kind::Scene && fracture::KEYS.contains(&path[0].as_str()) {
            return Err(refuse("this key is inside `[fracture]`", &format!("did you mean `fracture.{}`?", path[0])));
        }

        let value = match value.parse::<Value>() {
            Ok(value) => value,
            // Shells strip quotes, so a bare word is text.
            Err(_) if value.starts_with(char::is_alphabetic) => value.into(),
            Err(error) => {
                let help = "write a TOML value, such as 0.5, true, \"glass\" or [1, 2, 3]";
                return Err(refuse(&format!("`{value}` is not a value: {}", error.message()), help));
            }
        };
        Ok(Self { text: text.into(), key: key.into(), kind, path, value })
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "--set {}", self.text)
    }
}

impl Override {
    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    /// Returns whether the override sets this key of a scene, or a table or a list that holds it.
    pub(crate) fn replaces(&self, key: &str) -> bool {
        self.kind == Kind::Scene && self.path.iter().eq(key.split('.').take(self.path.len()))
    }

    /// Returns whether the override picks objects of this scene by a name or a pattern, instead of an entry by its
    /// index.
    pub(crate) fn picks_objects_by_name(&self, scene: &Scene) -> bool {
        let is_name = |name: &str| scene.index_of(name).is_some();
        ObjectKey::parse(&self.key, is_name)
            .is_some_and(|key| is_name(&key.target) || key.target.parse::<usize>().is_err())
    }

    /// Writes the value into the tree, and returns each key that it has set, with list entries by index.
    pub(crate) fn apply(&self, tree: &mut Value) -> Result<Vec<String>, InputError> {
        if let Some(objects) = tree.get_mut("object").and_then(Value::as_array_mut)
            && let Some(key) = ObjectKey::parse(&self.key, |name| objects.iter().any(|it| name_of(it) == Some(name)))
        {
            let found = self.find_objects(objects, &key)?;
            let set = |index: usize| self.set(&mut objects[index], vec!["object".into(), index.to_string()], &key.path);
            return found.into_iter().map(set).collect();
        }
        Ok(vec![self.set(tree, Vec::new(), &self.path)?])
    }

    /// Writes the value at `path` below `node`, whose own key is `key`. Returns the full key that was set.
    fn set(&self, mut node: &mut Value, mut key: Vec<String>, mut path: &[String]) -> Result<String, InputError> {
        while let Some(part) = path.first() {
            if node.as_bool() == Some(true) && key.last().is_some_and(|key| key == "support") {
                *node = toml::Table::new().into();
            }
            let mut taken = 1;
            node = match node {
                Value::Table(table) => {
                    // A material's name can hold dots.
                    taken = (2..=path.len()).rfind(|&parts| table.contains_key(&path[..parts].join("."))).unwrap_or(1);
                    key.push(path[..taken].join("."));
                    table.entry(path[..taken].join(".")).or_insert_with(|| toml::Table::new().into())
                }
                Value::Array(entries) => {
                    let index = self.find_index(entries, part, &key.join("."))?;
                    key.push(index.to_string());
                    &mut entries[index]
                }
                _ => {
                    let key = key.join(".");
                    let cause = format!("`{key}` is a single value, with no `{part}` in it");
                    return Err(InputError::new(self.to_string(), cause, format!("set `{key}` itself")));
                }
            };
            path = &path[taken..];
        }
        *node = self.value.clone();
        Ok(key.join("."))
    }

    /// Returns the indices of the objects that a key picks: the one with exactly that name, or else the one at that
    /// index, or else those that match it as a pattern.
    fn find_objects(
        &self,
        objects: &[Value],
        ObjectKey { target, path }: &ObjectKey,
    ) -> Result<Vec<usize>, InputError> {
        if let Some(index) = objects.iter().position(|object| name_of(object) == Some(target)) {
            return Ok(vec![index]);
        }
        if target.parse::<usize>().is_ok() {
            return Ok(vec![self.find_index(objects, target, "object")?]);
        }
        let pattern = NamePattern::new(target).ok();
        let matches =
            |&index: &usize| pattern.as_ref().zip(name_of(&objects[index])).is_some_and(|(it, name)| it.matches(name));
        let mut found: Vec<usize> = (0..objects.len()).filter(matches).collect();
        let breaks = |&index: &usize| objects[index].get("breakable").and_then(Value::as_bool) == Some(true);
        if path.first().is_some_and(|key| key == "method" || key == "fracture") && found.iter().any(breaks) {
            found.retain(breaks);
        }
        if found.is_empty() {
            let help = suggestion_for_pattern(target, objects.iter().filter_map(name_of));
            return Err(InputError::new(self.to_string(), format!("`object` has no entry `{target}`"), help));
        }
        Ok(found)
    }

    fn find_index(&self, entries: &[Value], wanted: &str, list: &str) -> Result<usize, InputError> {
        wanted.parse().ok().filter(|index| *index < entries.len()).ok_or_else(|| {
            let help = format!("it has {} entries, counted from 0: `{list}.0` is the first", entries.len());
            InputError::new(self.to_string(), format!("`{list}` has no entry `{wanted}`"), help)
        })
    }
}

fn name_of(object: &Value) -> Option<&str> {
    object.get("name")?.as_str()
}
