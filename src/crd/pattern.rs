//! Go's regular expressions. The `regex` crate reads nearly the same language, but each takes some that the other
//! refuses (`a{`, `\Q`, `(?x)`, `a**`), and `\w` or `[a&&b]` mean other things.

/// The most that counted repetitions may multiply to.
const MAX_REPEAT: u32 = 1000;
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word",
    "xdigit",
];

/// What a pattern has that Go refuses.
type Parsed<T> = Result<T, &'static str>;

/// `pattern` in the syntax of the `regex` crate.
pub(crate) fn translate(pattern: &str) -> Parsed<String> {
    let mut parser =
        Parser { rest: pattern, out: String::new(), open: Vec::new(), most: 1, operand: None, flags: String::new() };
    let mut after_repeat = false;
    while !parser.rest.is_empty() {
        let repeated = parser.repeat()?;
        if repeated && after_repeat {
            return Err("a repetition of a repetition");
        }
        if !repeated {
            parser.term()?;
        }
        after_repeat = repeated;
    }
    if parser.open.is_empty() { Ok(parser.out) } else { Err("a `(` that is not closed") }
}

/// The character that a backslash and `letter` stand for.
pub(super) fn control(letter: char) -> Option<char> {
    "afnrtv".find(letter).map(|index| char::from(b"\x07\x0c\n\r\t\x0b"[index]))
}

struct Parser<'p> {
    rest: &'p str,
    out: String,
    /// `most` of each enclosing group.
    open: Vec<u32>,
    /// The largest count of repetitions in this group.
    most: u32,
    /// The count within what a repetition would apply to, if there is such a thing.
    operand: Option<u32>,
    /// Flags that wait for the next term, since in Go a repetition may still follow them.
    flags: String,
}

impl Parser<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn repeat(&mut self) -> Parsed<bool> {
        let (length, min, max) = match self.rest.as_bytes()[0] {
            b'*' | b'+' | b'?' => (1, 0, None),
            _ => match counted(self.rest) {
                Some(counted) => counted,
                None => return Ok(false),
            },
        };
        let operand = self.operand.ok_or("a repetition of nothing")?;
        let count = if max == Some(0) { 1 } else { max.unwrap_or(min).max(1).saturating_mul(operand) };
        if count > MAX_REPEAT || max.is_some_and(|max| max < min) {
            return Err("a repetition count that is backwards or over 1000");
        }
        (self.operand, self.most) = (Some(count), self.most.max(count));
        let (operator, rest) = self.rest.split_at(length + usize::from(self.rest[length..].starts_with('?')));
        self.out += operator;
        self.rest = rest;
        Ok(true)
    }

    fn term(&mut self) -> Parsed<()> {
        self.out += &std::mem::take(&mut self.flags);
        if self.eat("(") {
            return self.group();
        }
        if self.eat(r"\Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            self.out += &regex_syntax::escape(quoted);
            self.operand = if quoted.is_empty() { self.operand } else { Some(1) };
            self.rest = rest;
            return Ok(());
        }
        self.operand = Some(1);
        let plain = [(r"\b", r"(?-u:\b)"), (r"\B", r"(?-u:\B)"), (r"\A", r"\A"), (r"\z", r"\z")];
        let mut plain = plain.into_iter().chain(["^", "$", "."].map(|same| (same, same)));
        if let Some((_, spelled)) = plain.find(|(written, _)| self.eat(written)) {
            self.out += spelled;
        } else if self.eat(")") {
            self.operand = Some(self.most);
            self.most = self.most.max(self.open.pop().ok_or("a `)` that closes nothing")?);
            self.out.push(')');
        } else if self.eat("|") {
            self.operand = None;
            self.out.push('|');
        } else if self.eat("[") {
            self.class()?;
        } else if !self.class_escape()? {
            let code = self.character()?;
            self.push(code);
        }
        Ok(())
    }

    fn group(&mut self) -> Parsed<()> {
        let mut flags = "";
        if ["?=", "?!", "?<=", "?<!"].iter().any(|start| self.rest.starts_with(start)) {
            return Err("a lookahead or lookbehind");
        } else if self.eat("?P<") || self.eat("?<") {
            let is_name = |name: &str| !name.is_empty() && name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
            self.rest = self.rest.split_once('>').filter(|(name, _)| is_name(name)).ok_or("a bad group name")?.1;
        } else if self.eat("?") {
            (flags, self.rest) =
                self.rest.split_at(self.rest.find(|c| !"imsU-".contains(c)).unwrap_or(self.rest.len()));
            let end = self.next().filter(|_| !flags.ends_with('-') && flags.matches('-').count() < 2);
            if end == Some(')') {
                self.flags = if flags.is_empty() { String::new() } else { format!("(?{flags})") };
                return Ok(());
            }
            end.filter(|&end| end == ':').ok_or("a kind of group or a flag that Go lacks")?;
        }
        self.out += &format!("(?{flags}:");
        self.open.push(std::mem::replace(&mut self.most, 1));
        self.operand = None;
        Ok(())
    }

    fn class(&mut self) -> Parsed<()> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out += opening;
        let mut first = true;
        while std::mem::take(&mut first) || !self.eat("]") {
            if let Some((name, rest)) = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]")) {
                if !POSIX_CLASSES.contains(&name.strip_prefix('^').unwrap_or(name)) {
                    return Err("an unknown character class");
                }
                self.out += &format!("[:{name}:]");
                self.rest = rest;
            } else if !self.class_escape()? {
                let low = self.character()?;
                self.push(low);
                if !self.rest.starts_with("-]") && self.eat("-") {
                    let high = Some(self.character()?).filter(|&high| high >= low).ok_or("a backwards range")?;
                    self.out.push('-');
                    self.push(high);
                }
            }
        }
        self.out.push(']');
        Ok(())
    }

    /// Reads `\d`, `\pL` or their like, if one comes next.
    fn class_escape(&mut self) -> Parsed<bool> {
        let [b'\\', letter, ..] = *self.rest.as_bytes() else { return Ok(false) };
        let mut negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            b'd' => "0-9",
            b's' => r"\t\n\f\r ",
            b'w' => "0-9A-Za-z_",
            b'p' => "",
            _ => return Ok(false),
        };
        self.rest = &self.rest[2..];
        let mut members = members.to_owned();
        if members.is_empty() {
            let length = self.rest.chars().next().map_or(0, char::len_utf8);
            let braced = self.rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let (name, rest) = braced.unwrap_or(self.rest.split_at(length));
            negated ^= name.starts_with('^');
            members = unicode_class(name.strip_prefix('^').unwrap_or(name)).ok_or("an unknown Unicode class")?;
            self.rest = rest;
        }
        self.out += &format!("[{}{members}]", if negated { "^" } else { "" });
        Ok(true)
    }

    /// The code of one character, written or escaped.
    fn character(&mut self) -> Parsed<u32> {
        const BAD_ESCAPE: &str = "an escape that Go lacks";
        let escaped = self.eat("\\");
        let is_octal = |c: char| c.is_digit(8);
        match self.next().ok_or(if escaped { "a backslash at its end" } else { "a `[` that is not closed" })? {
            plain if !escaped || (plain.is_ascii() && !plain.is_ascii_alphanumeric()) => Ok(plain.into()),
            first @ '0'..='7' if first == '0' || self.rest.starts_with(is_octal) => {
                let (more, rest) = self.rest.split_at(self.rest.chars().take(2).take_while(|&c| is_octal(c)).count());
                self.rest = rest;
                u32::from_str_radix(&format!("{first}{more}"), 8).map_err(|_| BAD_ESCAPE)
            }
            '1'..='9' => Err("a backreference"),
            'x' => {
                let split = if self.eat("{") { self.rest.split_once('}') } else { self.rest.split_at_checked(2) };
                let (digits, rest) = split.filter(|(digits, _)| !digits.starts_with('+')).ok_or(BAD_ESCAPE)?;
                self.rest = rest;
                u32::from_str_radix(digits, 16).ok().filter(|&code| code <= char::MAX.into()).ok_or(BAD_ESCAPE)
            }
            letter => control(letter).map(u32::from).ok_or(BAD_ESCAPE),
        }
    }

    fn push(&mut self, code: u32) {
        self.out += &format!(r"\x{{{code:x}}}");
    }
}

/// The length and bounds of the `{n}`, `{n,}` or `{n,m}` that `text` starts with. Any other brace is a plain one.
fn counted(text: &str) -> Option<(usize, u32, Option<u32>)> {
    let inner = text.strip_prefix('{')?;
    let end = inner.find(|c: char| !c.is_ascii_digit() && c != ',').filter(|&end| inner[end..].starts_with('}'))?;
    let number = |digits: &str| {
        let plain = !digits.is_empty() && !digits.contains(',') && (digits == "0" || !digits.starts_with('0'));
        plain.then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let (min, max) = inner[..end].split_once(',').unwrap_or((&inner[..end], &inner[..end]));
    Some((end + 2, number(min)?, if max.is_empty() { None } else { Some(number(max)?) }))
}

/// Go knows categories and scripts, but no other property.
fn unicode_class(name: &str) -> Option<String> {
    if name == "Cs" {
        // Surrogates are in no Rust string.
        return Some(r"\P{Any}".to_owned());
    }
    let is_word = name.bytes().all(|c| c.is_ascii_alphabetic() || b"_- ".contains(&c));
    let mut classes = ["gc", "sc"].into_iter().map(|property| format!(r"\p{{{property}={name}}}"));
    classes.find(|class| is_word && regex_syntax::parse(class).is_ok())
}
