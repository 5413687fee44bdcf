//! Recognising an archive by its first bytes, and telling a zip from a document that is stored as one.

/// The size of a tar's header, and the unit that a tar pads its members to.
pub const TAR_BLOCK: usize = 512;
/// Where the name of a zip's first member starts.
const FIRST_ZIP_NAME: usize = 30;
/// The extensions of documents that are zips inside. Their members are markup, and not the text that
/// a reader of the document sees.
const DOCUMENTS: [&str; 17] = [
    "docx", "docm", "dotx", "xlsx", "xlsm", "xltx", "pptx", "pptm", "ppsx", "odt", "ods", "odp",
    "odg", "epub", "pages", "numbers", "xps",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Zip,
    Tar,
}

impl Kind {
    /// The kind of the archive that starts with `head`, if that is an archive.
    pub fn detect(head: &[u8]) -> Option<Self> {
        match head {
            // A zip starts with its first member, or with its closing record if it has no members.
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ => head.first_chunk().is_some_and(is_tar_header).then_some(Self::Tar),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Zip => "zip",
            Self::Tar => "tar",
        }
    }
}

/// Whether `block` has the checksum of a tar's header. The magic word `ustar` is no test, since old
/// tars lack the word and any text may have it.
fn is_tar_header(block: &[u8; TAR_BLOCK]) -> bool {
    memchr::memchr(0, block).is_some() && {
        let stated = tar::Header::from_byte_slice(block);
        let mut computed = stated.clone();
        computed.set_cksum();
        stated.cksum().is_ok_and(|sum| computed.cksum().is_ok_and(|right| sum == right))
    }
}

/// The type of document that a zip is, if its `name` or its first bytes show it to be a document.
pub fn document_type(name: &str, head: &[u8]) -> Option<&'static str> {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let by_name = DOCUMENTS.into_iter().find(|known| known.eq_ignore_ascii_case(extension));
    let by_content = || infer::get(head).map(|found| found.extension());
    let first_name = head.get(FIRST_ZIP_NAME..).unwrap_or_default();
    by_name
        .or_else(|| by_content().filter(|found| DOCUMENTS.contains(found)))
        .or_else(|| first_name.starts_with(b"[Content_Types].xml").then_some("Office"))
}
