//! The functions that a program's dumps name, and the crates that they belong to.

use std::collections::HashMap;
use std::ops::Index;

/// The crates of general building blocks. What they cost is of interest only as a cost of their caller.
const SUPPORT_CRATES: [&str; 17] = [
    "__rustc",
    "alloc",
    "arrayvec",
    "compiler_builtins",
    "core",
    "fixedbitset",
    "foldhash",
    "glam",
    "hashbrown",
    "indexmap",
    "libm",
    "nalgebra",
    "rayon",
    "rayon_core",
    "simba",
    "smallvec",
    "std",
];

/// A function's index among the [`Functions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub(crate) usize);

/// One function of the binary. Each instance of a generic function is a function of its own.
#[derive(Debug, Clone, PartialEq)]
pub struct Function {
    /// The demangled name, which is the same in every build. A binary with no symbols gives an address.
    pub name: String,
    /// The first crate in the name that is not a support crate, such as `core`. A function of the C library has none.
    pub krate: Option<String>,
}

impl Function {
    fn of(symbol: &str) -> Self {
        let name = format!("{:#}", rustc_demangle::demangle(symbol));
        let paths = name.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        let mut crates = paths.filter_map(|path| Some(path.split_once("::")?.0));
        let krate = crates.find(|name| !name.is_empty() && !SUPPORT_CRATES.contains(name)).map(String::from);
        Self { name, krate }
    }
}

/// Every function that has been seen in the dumps of one program.
#[derive(Debug, Default)]
pub struct Functions {
    by_symbol: HashMap<String, FunctionId>,
    list: Vec<Function>,
}

impl Functions {
    pub(crate) fn id_of(&mut self, symbol: &str) -> FunctionId {
        self.by_symbol.get(symbol).copied().unwrap_or_else(|| {
            let id = FunctionId(self.list.len());
            self.list.push(Function::of(symbol));
            self.by_symbol.insert(symbol.into(), id);
            id
        })
    }
}

impl Index<FunctionId> for Functions {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.list[id.0]
    }
}
