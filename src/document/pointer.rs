//! JSON pointers in references (RFC 6901).

use std::borrow::Cow;

/// The keys that a reference within the file, such as `#/definitions/a~1b`, leads through.
/// `None` for a reference to another file or to a named anchor.
pub(crate) fn keys(reference: &str) -> Option<Vec<String>> {
    let pointer = percent_decode(reference.strip_prefix('#')?);
    if pointer.is_empty() {
        return Some(Vec::new());
    }
    Some(pointer.strip_prefix('/')?.split('/').map(|step| unescape(step).into_owned()).collect())
}

/// `key` as one step of a pointer.
pub(crate) fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// The key that one step of a pointer names.
pub(crate) fn unescape(step: &str) -> Cow<'_, str> {
    if step.contains('~') { step.replace("~1", "/").replace("~0", "~").into() } else { step.into() }
}

/// A reference is a URI, so its pointer may be percent-encoded.
pub(crate) fn percent_decode(text: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy()
}
