//! Finds the objects that a name or a pattern stands for.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::object::Object;
use super::scene::Scene;
use super::shot::{Aim, Shot};
use crate::pattern::NamePattern;

/// The objects that a key can refer to. A pattern passes over the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Among {
    All,
    Breakable,
    Fixed,
    Dynamic,
    /// Those that are loose, or whose pieces can be.
    Draggable,
}

impl Among {
    pub(crate) fn admits(self, object: &Object) -> bool {
        match self {
            Self::All => true,
            Self::Breakable => object.breakable,
            Self::Fixed => !object.dynamic,
            Self::Dynamic => object.dynamic,
            Self::Draggable => object.dynamic || object.breakable,
        }
    }

    /// The objects that a shot's `each` can refer to.
    pub(crate) fn for_each_of(shot: &Shot) -> Self {
        match &shot.at {
            Aim::Piece(aim) if shot.each.as_ref() == Some(&aim.of) => Self::Breakable,
            _ => Self::All,
        }
    }
}

/// The objects that one name or pattern stands for, in the scene's order.
pub(crate) struct Found<'a> {
    pub objects: Vec<&'a Object>,
    /// Their number, with every copy counted.
    pub copies: usize,
}

/// An index of a scene's objects. It keeps what each pattern has found, since a level repeats one in every object.
pub(crate) struct Lookup<'a> {
    pub scene: &'a Scene,
    by_name: HashMap<&'a str, usize>,
    by_pattern: RefCell<HashMap<(String, Among), Rc<Found<'a>>>>,
}

impl<'a> Lookup<'a> {
    pub(crate) fn of(scene: &'a Scene) -> Self {
        // Of two objects with one name, the first is found.
        let by_name = scene.objects.iter().enumerate().rev().map(|(index, it)| (it.name.as_str(), index)).collect();
        Self { scene, by_name, by_pattern: RefCell::default() }
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// The object of exactly this name, admitted or not, or else those admitted that the text matches as a pattern.
    pub(crate) fn find(&self, text: &str, among: Among) -> Rc<Found<'a>> {
        let found = |objects: Vec<&'a Object>| {
            Rc::new(Found { copies: objects.iter().map(|object| object.copies() as usize).sum(), objects })
        };
        if let Some(index) = self.index_of(text) {
            return found(vec![&self.scene.objects[index]]);
        }
        let search = || {
            let Ok(pattern) = NamePattern::new(text) else { return found(Vec::new()) };
            found(self.scene.objects.iter().filter(|it| among.admits(it) && pattern.matches(&it.name)).collect())
        };
        self.by_pattern.borrow_mut().entry((text.into(), among)).or_insert_with(search).clone()
    }

    /// The rounds of a shot, with those at every object and copy that its `each` stands for.
    pub(crate) fn count_rounds(&self, shot: &Shot) -> usize {
        shot.each.as_ref().map_or(1, |each| self.find(each, Among::for_each_of(shot)).copies) * shot.rounds() as usize
    }
}

impl Scene {
    /// The names of the objects that a `[[cut]]` divides.
    pub fn cut_objects(&self) -> HashSet<&str> {
        let lookup = Lookup::of(self);
        let objects = self.cuts.iter().flat_map(|cut| lookup.find(&cut.object, Among::Breakable).objects.clone());
        objects.map(|object| object.name.as_str()).collect()
    }

    /// Its breakable objects that are meshes or are cut, so that a method has to break more than boxes.
    pub fn objects_needing_solids(&self) -> impl Iterator<Item = &Object> {
        let cut = self.cut_objects();
        self.breakables().filter(move |object| object.box_size().is_none() || cut.contains(object.name.as_str()))
    }

    /// Whether a job's method has to break more than boxes to run it. Objects with a method of their own do not count.
    pub fn needs_solids(&self) -> bool {
        self.objects_needing_solids().any(|object| object.method.is_none())
    }
}
