//! String literals and struct tags.

use std::borrow::Cow;

/// The value of a Go string literal, or `None` if it is malformed or is not UTF-8.
pub(crate) fn unquote(literal: &str) -> Option<Cow<'_, str>> {
    if let Some(raw) = literal.strip_prefix('`') {
        let raw = raw.strip_suffix('`')?;
        return Some(if raw.contains('\r') { raw.replace('\r', "").into() } else { raw.into() });
    }
    let mut rest = literal.strip_prefix('"')?.strip_suffix('"')?;
    if rest.contains('\n') {
        return None;
    }
    if !rest.contains('\\') {
        return Some(rest.into());
    }
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let number = |digits, radix| {
            let digits: &str = escape.get::<std::ops::Range<usize>>(digits)?;
            u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
        };
        let length = match *escape.as_bytes().first()? {
            letter @ (b'u' | b'U') => {
                let length = if letter == b'u' { 5 } else { 9 };
                bytes.extend(char::from_u32(number(1..length, 16)?)?.to_string().bytes());
                length
            }
            letter @ (b'x' | b'0'..=b'7') => {
                let value = if letter == b'x' { number(1..3, 16) } else { number(0..3, 8) };
                bytes.push(u8::try_from(value?).ok()?);
                3
            }
            letter => {
                bytes.push(b"\x07\x08\x0c\n\r\t\x0b\\\""[b"abfnrtv\\\"".iter().position(|&known| known == letter)?]);
                1
            }
        };
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).ok().map(Cow::Owned)
}

/// The value under `key`, as `reflect.StructTag.Lookup` finds it: it gives up at the first malformed pair.
pub(crate) fn struct_tag<'a>(mut tag: &'a str, key: &str) -> Option<Cow<'a, str>> {
    loop {
        tag = tag.trim_start_matches(' ');
        let length = tag.bytes().take_while(|&byte| byte > b' ' && !matches!(byte, b':' | b'"' | 0x7f)).count();
        let (name, rest) = tag.split_at(length);
        let quoted = rest.strip_prefix(':').filter(|rest| length > 0 && rest.starts_with('"'))?;
        let mut end = 1;
        while *quoted.as_bytes().get(end)? != b'"' {
            end += if quoted.as_bytes()[end] == b'\\' { 2 } else { 1 };
        }
        if name == key {
            return unquote(&quoted[..=end]);
        }
        tag = &quoted[end + 1..];
    }
}
