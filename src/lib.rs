pub mod host;
pub mod opencode;
pub mod permission;
pub mod probe;
pub mod rules;
pub mod settings;
pub mod source;
pub mod words;
