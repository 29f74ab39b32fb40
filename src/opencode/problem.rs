//! What opencode could not use, why, and what it did about it.

use std::path::PathBuf;

use super::schema::Shape;
use crate::host::ReadError;
use crate::source::repair::Diagnosis;
use crate::source::{Node, Span};

#[derive(Clone, Debug)]
pub struct Problem {
    /// The value or text at fault.
    pub span: Span,
    pub cause: Cause,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// No session starts.
    Fatal,
    FileSkipped,
    /// The value at this span is lost, and it may be larger than the one at fault.
    Dropped(Span),
    /// Nothing but the value at fault is lost.
    Ignored,
    /// The file loads without its front matter, which becomes part of the text.
    ReadAsText,
    /// The value is passed on as it is.
    Kept,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Unreadable(ReadError),
    Utf16,
    Syntax(Box<Diagnosis>),
    /// The text as written parses, but not with the values of its references.
    SyntaxAfterSubstitution,
    TooDeep,
    RepeatedKey {
        lost: Node,
    },
    FrontMatter {
        message: String,
    },
    /// The front matter is JavaScript.
    Script,
    /// The value does not fit this shape.
    Mismatch(Shape),
    /// The table lacks this key of this shape.
    MissingKey(&'static str, Shape),
    /// A key that this shape does not list. An open shape keeps it.
    UnknownKey(Shape),
    /// A setting that only the other major version supports.
    Unsupported,
    /// The same setting in the other spelling, at this span, wins.
    Conflict(Span),
    /// 2.x's `permissions`, where 1.x refuses it.
    NativePermissions,
    /// A model that is not written as `provider/model`.
    ModelWithoutProvider,
    /// A setting for the terminal, which has a file of its own.
    TerminalSetting,
    /// An MCP entry that only switches a server of another file on or off.
    McpSwitchOnly,
    /// A language server that 1.x does not know, without `extensions`.
    LspWithoutExtensions,
    /// A key of 1.x in front matter that also has this key of 2.x.
    BesideNativeKey(&'static str),
    /// A duration that is not written like `5 minutes`.
    NoDuration,
    FolderMissing(PathBuf),
}

impl Problem {
    pub fn new(span: Span, cause: Cause, effect: Effect) -> Self {
        Self { span, cause, effect }
    }

    pub fn ignored(node: &Node, cause: Cause) -> Self {
        Self::new(node.span, cause, Effect::Ignored)
    }
}
