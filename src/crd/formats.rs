//! The values of `format` that the server enforces.

use std::net::Ipv6Addr;
use std::sync::LazyLock;

use regex::Regex;

macro_rules! is_match {
    ($pattern:expr, $text:expr) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
        REGEX.is_match($text)
    }};
}

/// Whether `text` is in `format`; `None` if it looks right, but only the server can tell. Unknown formats pass.
pub(super) fn fits(format: &str, text: &str) -> Option<bool> {
    let plausible = |looks_right: bool| (!looks_right).then_some(false);
    let digits = || text.bytes().filter(u8::is_ascii_digit).count();
    Some(match format.replace('-', "").as_str() {
        "date" => is_date(text),
        "datetime" => is_date_time(&text.to_ascii_lowercase()),
        "duration" => is_duration(text),
        "byte" => is_match!(r"^([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}([A-Za-z0-9+/]{2}|[A-Za-z0-9+/]=|==)$", text),
        "ipv4" => is_ipv4(text) || (text.contains('.') && is_ipv6(text)),
        "ipv6" => is_ipv6(text),
        "cidr" => is_cidr(text),
        "uuid" => is_uuid(text, None),
        "uuid3" => is_uuid(text, Some(b'3')),
        "uuid4" => is_uuid(text, Some(b'4')),
        "uuid5" => is_uuid(text, Some(b'5')),
        "bsonobjectid" => is_match!("^[[:xdigit:]]{24}$", text),
        "hexcolor" => is_match!("^#?([[:xdigit:]]{3}){1,2}$", text),
        "k8sshortname" => text.len() <= 63 && is_label(text),
        "k8slongname" => text.len() <= 253 && text.split('.').all(is_label),
        "hostname" => return plausible(is_match!(r"^[0-9\pS\pL][-.0-9\pS\pL]*$", text) && !text.ends_with('.')),
        "uri" => return plausible(is_match!(r"^(/|\*$|[A-Za-z][-+.A-Za-z0-9]*:)", text)),
        "email" => return plausible(is_match!(".@.", text)),
        "mac" => return plausible(is_match!("^[-:.[:xdigit:]]{12,}$", text)),
        "rgbcolor" => return plausible(text.starts_with("rgb(")),
        "ssn" | "isbn" | "isbn10" | "isbn13" | "creditcard" => return plausible(digits() >= 9),
        _ => true,
    })
}

/// Whether the server can hold `number`, as a value or as a bound, in this type and format.
pub(crate) fn holds_number(kind: &str, format: &str, number: f64) -> bool {
    let range = match (kind, format) {
        ("integer", "int32") => f64::from(i32::MIN)..f64::from(i32::MAX) + 1.0,
        // The server prints the number and reads it back, which takes both ends of int64 out of range.
        ("integer", _) => (i64::MIN as f64).next_up()..i64::MAX as f64,
        ("number", "float") => return (number as f32).is_finite(),
        _ => return true,
    };
    number.fract() == 0.0 && range.contains(&number)
}

fn is_label(text: &str) -> bool {
    is_match!("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", text)
}

fn is_date(text: &str) -> bool {
    if !is_match!("^[0-9]{4}-[0-9]{2}-[0-9]{2}$", text) {
        return false;
    }
    let [year, month, day] = [0..4, 5..7, 8..10].map(|part| text[part].parse::<u32>().unwrap_or_default());
    let days = match month {
        2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    (1..=days).contains(&day)
}

fn is_date_time(text: &str) -> bool {
    let mut parts = text.split('t');
    let is_time = |time| is_match!("^([01][0-9]|2[0-3])(:[0-5][0-9]){2}(.[0-9]+)?(z|[+-][0-9]{2}:[0-9]{2})$", time);
    parts.next().is_some_and(is_date) && parts.next().is_some_and(is_time)
}

/// Go's spelling, or any text with a number and a unit somewhere in it.
fn is_duration(text: &str) -> bool {
    is_match!(r"^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|[uµμ]s|ms|s|m|h))+)$", text)
        || is_match!(r"(?i)[0-9]\s*(nano|micro|milli|sec|min|hour|day|week|([nuµm]?s|m|hr?|d|wk?)($|[^a-zµ]))", text)
}

/// Leading zeros are allowed.
fn is_ipv4(text: &str) -> bool {
    is_match!(r"^[0-9]+(\.[0-9]+){3}$", text) && text.split('.').all(|part| part.parse::<u8>().is_ok())
}

fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

fn is_cidr(text: &str) -> bool {
    let Some((address, bits)) = text.split_once('/').filter(|(_, bits)| !bits.starts_with('+')) else { return false };
    bits.parse::<u8>().is_ok_and(|bits| (is_ipv4(address) && bits <= 32) || (is_ipv6(address) && bits <= 128))
}

fn is_uuid(text: &str, version: Option<u8>) -> bool {
    let hex = text.replace('-', "").into_bytes();
    is_match!("^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$", text)
        && version.is_none_or(|version| hex[12] == version && (version == b'3' || b"89abAB".contains(&hex[16])))
}
