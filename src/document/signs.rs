//! Tests of a file's kind that are far cheaper than parsing. They may say yes wrongly, but never no.

use std::sync::LazyLock;

use regex::bytes::Regex;

fn sign(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

static VERSION: LazyLock<Regex> =
    LazyLock::new(|| sign(r#"(?-u)(swagger|openapi)["']?\s*:\s*(#.*\s*|[!&]\S+\s+)*["']?[23]"#));
/// With sorted keys the version comes last, so a cut-off file has lost it.
static OPENING: LazyLock<Regex> =
    LazyLock::new(|| sign(r#"(?-u)\A(\xEF\xBB\xBF)?\s*\{\s*"(basePath|components|consumes|definitions)""#));
static CRD: LazyLock<Regex> =
    LazyLock::new(|| sign(r#"(?-u)kind["']?\s*:\s*(#.*\s*|[!&]\S+\s+)*["']?CustomResourceDefinition"#));

pub(crate) fn may_be_spec(bytes: &[u8]) -> bool {
    shows(bytes, &[&OPENING, &VERSION])
}

pub(crate) fn may_be_ours(bytes: &[u8]) -> bool {
    shows(bytes, &[&CRD, &OPENING, &VERSION])
}

fn shows(bytes: &[u8], signs: &[&LazyLock<Regex>]) -> bool {
    let has_sign = |bytes: &[u8]| signs.iter().any(|sign| sign.is_match(bytes));
    match bytes {
        // UTF-16 is refused, but by name: PowerShell's `>` saves it.
        [0xff, 0xfe, rest @ ..] | [0xfe, 0xff, rest @ ..] => {
            has_sign(&rest.iter().copied().filter(|&byte| byte != 0).collect::<Vec<_>>())
        }
        _ => has_sign(bytes),
    }
}
