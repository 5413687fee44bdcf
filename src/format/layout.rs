//! The user's choices on how an input is split into messages: the format, the fields that hold
//! messages, and whether a table has a header.

use crate::base::choice;

choice! {
    /// What a message is.
    Split {
        /// What the input's name or its first bytes show.
        #[default]
        Auto = "auto",
        /// The text between a START and an END line.
        Blocks = "blocks",
        /// A line.
        Lines = "lines",
        /// The lines between blank lines.
        Paragraphs = "paragraphs",
        /// A file.
        Whole = "whole",
        /// The bytes up to a NUL.
        Nul = "nul",
        /// A cell of a table with any delimiter.
        Csv = "csv",
        /// A cell of a table with tabs.
        Tsv = "tsv",
        /// A string of a JSON record on a line.
        Jsonl = "jsonl",
        /// A string of one JSON document.
        Json = "json",
        /// A text part of a mail, or of each mail in a mailbox.
        Mail = "mail",
        /// A paragraph, heading, cell or the like of a web page.
        Html = "html",
    }
}

impl Split {
    /// The format that the extension of `name` stands for, before any `.gz` or `.zst`.
    pub fn of_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        match name.trim_end_matches(".gz").trim_end_matches(".zst").rsplit_once('.')?.1 {
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "json" => Some(Self::Json),
            "eml" | "mbox" => Some(Self::Mail),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            _ => None,
        }
    }

    /// Whether the format cuts any bytes into messages, and knows of no syntax inside them.
    pub fn is_raw(self) -> bool {
        matches!(self, Self::Blocks | Self::Lines | Self::Paragraphs | Self::Whole | Self::Nul)
    }
}

choice! {
    /// Whether a table has a header, where no column is asked for by its name.
    Header {
        /// The table has a header if its first row looks like labels.
        #[default]
        Auto = "auto",
        /// The table has a header.
        Yes = "yes",
        /// The table has no header.
        No = "no",
    }
}

/// How a user asks for an input to be split.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout<'a> {
    /// What a message is.
    pub split: Split,
    /// The columns or JSON paths that hold messages. If there are none, all do.
    pub fields: &'a [String],
    /// Whether a table has a header.
    pub header: Header,
    /// The column, JSON path or mail header that names each message's sender.
    pub key_by: Option<&'a str>,
    /// Whether an input that is neither JSON nor mail is a table, whatever its name.
    pub expects_table: bool,
    /// Whether consecutive lines may be one message, as Base64 that is folded into lines is.
    pub has_folds: bool,
    /// Whether the messages are plaintext that is to be encrypted.
    pub is_encrypting: bool,
    /// Whether the output is more than the input decoded, and so needs records and names of fields.
    pub is_detailed: bool,
    /// What follows a field's name in the columns that will be added for the field.
    pub suffixes: &'a [&'a str],
}

impl Layout<'_> {
    /// Whether the names of senders are no messages, though all other text is. Encrypting leaves no
    /// name in plaintext.
    pub(super) fn spares_senders(&self) -> bool {
        self.fields.is_empty() && !self.is_encrypting
    }
}

/// What a text looks like when it is judged on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Plain,
    /// The text is surely encrypted. If its cipher is Caesar's, this is the shift.
    Encrypted(u8),
    /// The text is too short or too odd to tell, and this shift is the best guess.
    Unclear(u8),
}

impl Look {
    /// The likeliest shift of the text.
    pub(super) fn shift(self) -> u8 {
        match self {
            Self::Plain => 0,
            Self::Encrypted(shift) | Self::Unclear(shift) => shift,
        }
    }
}

/// A function that says whether a text looks encrypted, which helps to recognise a table's header,
/// and JSON whose keys were shifted. There is no such function if the key is given, since
/// nothing is scored then.
pub type TextProbe<'a> = Option<&'a mut dyn FnMut(&[u8]) -> Look>;
