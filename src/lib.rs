pub mod host;
pub mod opencode;
pub mod permission;
pub mod source;
