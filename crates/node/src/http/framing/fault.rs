//! Why bytes are not HTTP, in the codes and words that Node's programs match on.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Method,
    Target,
    Version,
    NotAResponse,
    Status,
    BareLineFeed,
    BareReturn,
    FieldName,
    FieldValue,
    HeadTooLarge,
    BadLength,
    SecondLength,
    LengthAfterCoding,
    CodingAfterLength,
    BadCoding,
    ChunkSize,
    ChunkExtension,
    ChunkExtensionTooLarge,
    ChunkOverrun,
    AfterClose,
    CutShort,
}

impl Fault {
    /// The error's `code` and `reason`.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Method => ("HPE_INVALID_METHOD", "Invalid method encountered"),
            Self::Target => ("HPE_INVALID_URL", "Invalid characters in url"),
            Self::Version => ("HPE_INVALID_VERSION", "Invalid HTTP version"),
            Self::NotAResponse => ("HPE_INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/"),
            Self::Status => ("HPE_INVALID_STATUS", "Invalid status code"),
            Self::BareLineFeed => ("HPE_CR_EXPECTED", "Missing expected CR before LF"),
            Self::BareReturn => ("HPE_LF_EXPECTED", "Missing expected LF after header value"),
            Self::FieldName => ("HPE_INVALID_HEADER_TOKEN", "Invalid header token"),
            Self::FieldValue => ("HPE_INVALID_HEADER_TOKEN", "Invalid header value char"),
            Self::HeadTooLarge => ("HPE_HEADER_OVERFLOW", "Header overflow"),
            Self::BadLength => {
                ("HPE_INVALID_CONTENT_LENGTH", "Invalid character in Content-Length")
            }
            Self::SecondLength => ("HPE_UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length"),
            Self::LengthAfterCoding => (
                "HPE_INVALID_CONTENT_LENGTH",
                "Content-Length can't be present with Transfer-Encoding",
            ),
            Self::CodingAfterLength => (
                "HPE_INVALID_TRANSFER_ENCODING",
                "Transfer-Encoding can't be present with Content-Length",
            ),
            Self::BadCoding => {
                ("HPE_INVALID_TRANSFER_ENCODING", "Invalid `Transfer-Encoding` header value")
            }
            Self::ChunkSize => ("HPE_INVALID_CHUNK_SIZE", "Invalid character in chunk size"),
            Self::ChunkExtension => ("HPE_STRICT", "Invalid character in chunk extensions"),
            Self::ChunkExtensionTooLarge => {
                ("HPE_CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow")
            }
            Self::ChunkOverrun => ("HPE_STRICT", "Expected LF after chunk data"),
            Self::AfterClose => ("HPE_CLOSED_CONNECTION", "Data after `Connection: close`"),
            Self::CutShort => ("HPE_INVALID_EOF_STATE", "Invalid EOF state"),
        }
    }
}
