//! Go expressions, as far as constants, method results and generated maps use them.

use std::borrow::Cow;
use std::ops::Range;

use super::lexer::{Kind, Lexer, Parsed, SyntaxError, Token};
use super::literal::unquote;
use crate::source::MAX_DEPTH;

#[derive(Debug)]
pub(crate) struct Expr<'a> {
    pub span: Range<usize>,
    pub form: Form<'a>,
}

#[derive(Debug)]
pub(crate) enum Form<'a> {
    /// With its quotes.
    String(&'a str),
    Number(&'a str),
    Name(&'a str),
    Select(Box<Expr<'a>>, &'a str),
    /// A call or a conversion. Type arguments are dropped: `ptr.To[int64](3)` calls `ptr.To`.
    Call(Box<Expr<'a>>, Vec<Expr<'a>>),
    /// `T{…}`, or `{…}` with the type left out.
    Composite(Option<Box<Expr<'a>>>, Vec<Element<'a>>),
    Unary(u8, Box<Expr<'a>>),
    /// Two or more terms joined by `+`.
    Sum(Vec<Expr<'a>>),
    /// A type literal, a function literal, a rune or another operation.
    Other,
}

#[derive(Debug)]
pub(crate) struct Element<'a> {
    pub key: Option<Expr<'a>>,
    pub value: Expr<'a>,
}

impl<'a> Expr<'a> {
    pub fn string(&self) -> Option<Cow<'a, str>> {
        match self.form {
            Form::String(literal) => unquote(literal),
            _ => None,
        }
    }

    /// `Name` or `qualifier.Name`.
    pub fn qualified_name(&self) -> Option<(Option<&'a str>, &'a str)> {
        match &self.form {
            Form::Name(name) => Some((None, name)),
            Form::Select(owner, name) => match owner.form {
                Form::Name(qualifier) => Some((Some(qualifier), name)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The elements of a composite literal, with or without `&`.
    pub fn elements(&self) -> Option<&[Element<'a>]> {
        match &self.form {
            Form::Composite(_, elements) => Some(elements),
            Form::Unary(b'&', operand) => operand.elements(),
            _ => None,
        }
    }

    /// The value of a struct literal's field.
    pub fn field(&self, name: &str) -> Option<&Expr<'a>> {
        let is_field =
            |element: &&Element| matches!(element.key, Some(Expr { form: Form::Name(key), .. }) if key == name);
        self.elements()?.iter().find(is_field).map(|element| &element.value)
    }

    /// For `T{}.Method()`: the type's qualifier and name, and the method.
    pub fn zero_value_call(&self) -> Option<(Option<&'a str>, &'a str, &'a str)> {
        let Form::Call(callee, _) = &self.form else { return None };
        let Form::Select(receiver, method) = &callee.form else { return None };
        let Form::Composite(Some(type_name), _) = &receiver.form else { return None };
        type_name.qualified_name().map(|(qualifier, name)| (qualifier, name, *method))
    }
}

/// Reads `span` of `text` as expressions with commas between them.
pub(crate) fn list(text: &str, span: Range<usize>) -> Parsed<Vec<Expr<'_>>> {
    let mut reader = Reader::new(text, span)?;
    reader.separated(Kind::End, |reader| reader.expression(0))
}

/// Reads a function, and gives its result if its whole body is one `return`.
pub(crate) fn sole_result(text: &str, function: Range<usize>) -> Parsed<Option<Expr<'_>>> {
    let mut reader = Reader::new(text, function)?;
    reader.skip_signature()?;
    if !reader.eat(b'{')? || reader.lexer.text_of(reader.token) != "return" {
        return Ok(None);
    }
    reader.advance()?;
    let result = reader.expression(0)?;
    reader.eat(b';')?;
    Ok(reader.token.is(b'}').then_some(result))
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    token: Token,
    /// The end of the token before.
    end: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, span: Range<usize>) -> Parsed<Self> {
        let end = span.start;
        let mut lexer = Lexer::new(text, span);
        Ok(Self { token: lexer.next()?, lexer, end })
    }

    fn advance(&mut self) -> Parsed<Token> {
        self.end = self.token.end;
        Ok(std::mem::replace(&mut self.token, self.lexer.next()?))
    }

    fn eat(&mut self, punct: u8) -> Parsed<bool> {
        let found = self.token.is(punct);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    /// Passes one token, or a whole bracket.
    fn skip(&mut self) -> Parsed<()> {
        if matches!(self.token.kind, Kind::Punct(b'(' | b'[' | b'{')) {
            self.token.end = self.lexer.skip_brackets(self.token)?;
        }
        self.advance().map(drop)
    }

    fn unexpected(&self) -> SyntaxError {
        SyntaxError::new(self.token.start, "has an expression that cannot be read")
    }

    /// Passes a type or a signature, up to the `{` of a value or a body.
    fn skip_signature(&mut self) -> Parsed<()> {
        while !matches!(self.token.kind, Kind::End | Kind::Punct(b'{' | b',' | b')' | b'}')) {
            let has_braces = matches!(self.lexer.text_of(self.token), "struct" | "interface");
            self.skip()?;
            if has_braces {
                self.skip()?;
            }
        }
        Ok(())
    }

    fn separated<T>(&mut self, close: Kind, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.token.kind != close {
            items.push(item(self)?);
            if !self.eat(b',')? && self.token.kind != close {
                return Err(self.unexpected());
            }
        }
        self.advance()?;
        Ok(items)
    }

    fn at_operator(&self) -> bool {
        !self.token.starts_line && matches!(self.token.kind, Kind::Punct(sign) if b"+-*/%&|^<>=!".contains(&sign))
    }

    fn expression(&mut self, depth: usize) -> Parsed<Expr<'a>> {
        let first = self.operand(depth)?;
        if !self.at_operator() {
            return Ok(first);
        }
        let start = first.span.start;
        let (mut terms, mut is_sum) = (vec![first], true);
        while self.at_operator() {
            while self.at_operator() {
                is_sum &= self.advance()?.is(b'+');
            }
            terms.push(self.operand(depth)?);
        }
        Ok(Expr { span: start..self.end, form: if is_sum { Form::Sum(terms) } else { Form::Other } })
    }

    fn operand(&mut self, mut depth: usize) -> Parsed<Expr<'a>> {
        let start = self.token.start;
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(start));
        }
        let form = self.primary(depth)?;
        let mut operand = Expr { span: start..self.end, form };
        while !self.token.starts_line && matches!(self.token.kind, Kind::Punct(b'.' | b'(' | b'{' | b'[')) {
            depth += 1;
            if depth > MAX_DEPTH {
                return Err(SyntaxError::too_deep(start));
            }
            if self.token.is(b'[') {
                self.skip()?;
                let form = if self.token.is(b'(') || self.token.is(b'{') { operand.form } else { Form::Other };
                operand = Expr { span: start..self.end, form };
                continue;
            }
            let form = match self.advance()?.kind {
                Kind::Punct(b'.') if self.token.kind == Kind::Name => {
                    let name = self.advance()?;
                    Form::Select(Box::new(operand), self.lexer.text_of(name))
                }
                Kind::Punct(b'(') => {
                    Form::Call(Box::new(operand), self.separated(Kind::Punct(b')'), |reader| reader.expression(depth))?)
                }
                Kind::Punct(b'{') => Form::Composite(Some(Box::new(operand)), self.elements(depth)?),
                _ => return Err(self.unexpected()),
            };
            operand = Expr { span: start..self.end, form };
        }
        Ok(operand)
    }

    fn primary(&mut self, depth: usize) -> Parsed<Form<'a>> {
        let text = self.lexer.text_of(self.token);
        if matches!(text, "[" | "map" | "struct" | "interface" | "func") {
            self.skip_signature()?;
            if text == "func" {
                self.skip()?;
            }
            return Ok(Form::Other);
        }
        let unexpected = self.token.start;
        Ok(match self.advance()?.kind {
            Kind::String => Form::String(text),
            Kind::Number => Form::Number(text),
            Kind::Name => Form::Name(text),
            Kind::Rune => Form::Other,
            Kind::Punct(b'{') => Form::Composite(None, self.elements(depth + 1)?),
            Kind::Punct(b'(') => {
                let inner = self.expression(depth + 1)?;
                if !self.eat(b')')? {
                    return Err(self.unexpected());
                }
                inner.form
            }
            Kind::Punct(sign @ (b'&' | b'*' | b'-' | b'+' | b'!' | b'^')) => {
                Form::Unary(sign, Box::new(self.operand(depth + 1)?))
            }
            _ => return Err(SyntaxError { offset: unexpected, ..self.unexpected() }),
        })
    }

    fn elements(&mut self, depth: usize) -> Parsed<Vec<Element<'a>>> {
        self.separated(Kind::Punct(b'}'), |reader| {
            let first = reader.expression(depth)?;
            Ok(if reader.eat(b':')? {
                Element { key: Some(first), value: reader.expression(depth)? }
            } else {
                Element { key: None, value: first }
            })
        })
    }
}
