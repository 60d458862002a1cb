//! Picks the name out of what the user typed or pasted.

use regex::Regex;

/// Where upstream's messages put the name, the surest first. The last takes anything that looks like one.
const PLACES: [&str; 7] = [
    r#"unknown model in reference:\s*\\*"([^"\\]+)"#,
    r"cannot find model definition for\s+(\S+)",
    r"no type found matching:\s*(\S+)",
    r"Kind=(\w+)",
    r"([\w.]+)\{\}\.OpenAPIModelName",
    r#"#/(?:definitions|components/schemas)/([^\s"'\\]+)"#,
    r"([\w~/-]+(?:\.[\w~/-]+)*\.\p{Lu}\w*)",
];

pub(super) fn name_in(asked: &str) -> String {
    let asked = asked.trim();
    let is_message = asked.contains(char::is_whitespace) || asked.contains(['#', '=', '{']);
    let found = PLACES
        .iter()
        .filter(|_| is_message)
        .find_map(|place| Some(Regex::new(place).ok()?.captures(asked)?.get(1)?.as_str()));
    found
        .unwrap_or(asked)
        .trim_start_matches(['"', '\'', '`', '*', '&'])
        .trim_end_matches(['"', '\'', '`', '\\', '.', ',', ':', ';', ')'])
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::name_in;

    #[test]
    fn finds_the_name_in_upstreams_messages() {
        for (message, name) in [
            (r#"SchemaError(a.io/v1.Cart.spec): unknown model in reference: "a.io~1v1.Spec""#, "a.io~1v1.Spec"),
            (r#"{"err":"unknown model in reference: \"a.io~1v1.Spec\""}"#, "a.io~1v1.Spec"),
            ("cannot find model definition for a.io/v1.Cart. If you added a new type, you may need", "a.io/v1.Cart"),
            ("schema error: no type found matching: a.io~1v1.Spec", "a.io~1v1.Spec"),
            ("no corresponding type for shop.a.io/v1, Kind=Cart", "Cart"),
            ("zz.go:9:3: v1.Cart{}.OpenAPIModelName undefined (type v1.Cart has no field", "v1.Cart"),
            ("#/components/schemas/io.a.v1.Cart", "io.a.v1.Cart"),
            ("what is io.a.v1.Cart?", "io.a.v1.Cart"),
            ("./apis/v1.Cart", "./apis/v1.Cart"),
        ] {
            assert_eq!(name_in(message), name, "{message}");
        }
    }
}
