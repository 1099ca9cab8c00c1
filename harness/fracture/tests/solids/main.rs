//! Solids and their pieces, against formulas, brute force and point sampling.

mod attributes;
mod breaks;
mod cells;
mod checks;
mod cuts;
mod hulls;
mod meshlets;
mod patterns;
mod prepared;
mod shapes;
