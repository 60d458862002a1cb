//! The rule ids, and the one text that `explain`, SARIF and the rules page all print.

use super::Severity;

macro_rules! rules {
    ($($variant:ident = $id:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Rule {
            $($variant,)*
        }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$variant,)*];

            pub fn id(self) -> &'static str {
                match self {
                    $(Rule::$variant => $id,)*
                }
            }

            /// Markdown: a one-line summary, then what breaks and how to repair it.
            pub fn text(self) -> &'static str {
                match self {
                    $(Rule::$variant => include_str!(concat!("rule_text/", $id, ".md")),)*
                }
            }
        }
    };
}

rules! {
    SlashName = "slash-name",
    MissingModelName = "missing-model-name",
    InheritedModelName = "inherited-model-name",
    DuplicateName = "duplicate-name",
    WrongModelName = "wrong-model-name",
    KeyMismatch = "key-mismatch",
    BadMarker = "bad-marker",
    StaleMap = "stale-map",
    DanglingRef = "dangling-ref",
    NestedEmbed = "nested-embed",
    FlattenedEmbed = "flattened-embed",
    FieldMismatch = "field-mismatch",
    FieldCollision = "field-collision",
    UndefinedKind = "undefined-kind",
    ReversedName = "reversed-name",
    CrdRef = "crd-ref",
    CrdSchema = "crd-schema",
    UnusedAllow = "unused-allow",
}

impl Rule {
    pub fn from_id(id: &str) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.id() == id)
    }

    /// How to ask `fix` for a repair: it leaves warnings alone unless their rule is named.
    pub fn fix_command(self, severity: Severity) -> String {
        match severity {
            Severity::Error => "`goapi-names fix`".to_owned(),
            Severity::Warning => format!("`goapi-names fix --rule {}`", self.id()),
        }
    }

    pub fn summary(self) -> &'static str {
        self.text().lines().next().unwrap_or_default()
    }
}
