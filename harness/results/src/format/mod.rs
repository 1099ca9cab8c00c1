//! What is stored: the types of a result folder, and its files. Nothing here computes a statistic.

pub(crate) mod clips;
pub(crate) mod counts;
mod csv_file;
pub(crate) mod damage;
pub(crate) mod folder;
pub(crate) mod looks;
pub(crate) mod manifest;
mod media;
pub(crate) mod pictures;
pub(crate) mod reader;
pub(crate) mod records;
pub(crate) mod rows;
pub(crate) mod run_facts;
mod run_index;
pub(crate) mod seed_plan;
pub mod sheet;
pub(crate) mod trace;
pub(crate) mod work;
pub(crate) mod writer;
