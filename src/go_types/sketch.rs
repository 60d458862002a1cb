//! A struct's JSON, short enough for a message.

/// `{"a": …, "b": …}`, cut short.
pub(crate) fn sketch(names: &[impl AsRef<str>]) -> String {
    let shown = names.iter().take(3).map(|name| format!("\"{}\": …", name.as_ref()));
    let more = (names.is_empty() || names.len() > 3).then(|| "…".to_owned());
    format!("{{{}}}", shown.chain(more).collect::<Vec<_>>().join(", "))
}
