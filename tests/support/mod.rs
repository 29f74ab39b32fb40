//! What both test suites share.
#![allow(dead_code)]

pub mod bench;
pub mod case;
pub mod server;

pub use bench::{Bench, Ran};
pub use case::Case;
pub use server::{Reply, Server};
