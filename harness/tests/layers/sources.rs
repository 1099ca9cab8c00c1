//! Reads the paths that each module of a crate names. It works on tokens, so it also sees into macro calls.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub(crate) type Segments = Vec<String>;

#[derive(Default)]
pub(crate) struct Module {
    pub paths: Vec<Segments>,
    /// The full path of each name that a `use` brings in.
    pub imports: BTreeMap<String, Segments>,
}

/// A crate's modules, by their paths from the root. The root's path is empty.
pub(crate) type Modules = BTreeMap<Segments, Module>;

pub(crate) fn read_crate(source_folder: &Path) -> Modules {
    let mut modules = Modules::new();
    read_file(source_folder, &[], &mut modules);
    modules
}

fn read_file(root: &Path, module: &[String], modules: &mut Modules) {
    let stem = root.join(module.join("/"));
    let files = [stem.join(if module.is_empty() { "lib.rs" } else { "mod.rs" }), stem.with_extension("rs")];
    let text = files.iter().find_map(|file| fs::read_to_string(file).ok()).expect("a module has a file");
    scan(text.parse().unwrap(), root, module, modules);
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn block(token: &TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    }
}

fn scan(stream: TokenStream, root: &Path, module: &[String], modules: &mut Modules) {
    modules.entry(module.into()).or_default();
    let tokens = Vec::from_iter(stream);
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        rest = match (first, after) {
            (_, [attribute, item @ ..])
                if is(first, "#") && attribute.to_string().replace(' ', "") == "[cfg(test)]" =>
            {
                let end = item.iter().position(|token| is(token, ";") || block(token).is_some());
                end.map_or(&[][..], |end| &item[end + 1..])
            }
            (_, [name, body, after @ ..]) if is(first, "mod") => {
                let child = [module, &[name.to_string()]].concat();
                match block(body) {
                    Some(inline) => scan(inline, root, &child, modules),
                    None => read_file(root, &child, modules),
                }
                after
            }
            (TokenTree::Group(group), _) => {
                scan(group.stream(), root, module, modules);
                after
            }
            (TokenTree::Ident(_), _) => {
                let is_use = is(first, "use") && !after.first().is_some_and(|next| is(next, "<"));
                let mut found = Vec::new();
                let after = read_tree(if is_use { after } else { rest }, Vec::new(), &mut found);
                let module = modules.entry(module.into()).or_default();
                module.paths.extend(found.iter().map(|(_, path)| path.clone()).filter(|path| path.len() > 1));
                module.imports.extend(found.into_iter().filter(|_| is_use));
                after
            }
            _ => after,
        };
    }
}

/// Reads one path or a tree of them, each with the name that it would import. Returns the tokens that follow.
fn read_tree<'a>(tokens: &'a [TokenTree], mut path: Segments, found: &mut Vec<(String, Segments)>) -> &'a [TokenTree] {
    let [first, after @ ..] = tokens else { return tokens };
    if let Some(branches) = block(first) {
        for branch in Vec::from_iter(branches).split(|token| is(token, ",")) {
            read_tree(branch, path.clone(), found);
        }
        return after;
    }
    if !is(first, "self") || path.is_empty() {
        path.push(first.to_string());
    }
    let (name, after) = match after {
        [colon, other, after @ ..] if is(colon, ":") && is(other, ":") => return read_tree(after, path, found),
        [word, alias @ TokenTree::Ident(_), after @ ..] if is(word, "as") => (alias.to_string(), after),
        _ => (path[path.len() - 1].clone(), after),
    };
    found.push((name, path));
    after
}
