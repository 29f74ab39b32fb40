//! What opencode decides for a tool call, and what can be proved about all calls.

mod always;
pub mod analysis;
mod decide;
pub mod paths;
pub mod shell;
pub mod tools;

pub use decide::{Check, Decision, Request, Verdict, decide, judge, judge_by, winner, withholding};
