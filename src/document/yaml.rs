//! YAML, with aliases and merge keys resolved.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle};

use super::{Fault, Member, Node, Span, Value, scalar};
use crate::source::MAX_DEPTH;

/// How much the aliases of one file may stand for, counting each value as [`NODE_WEIGHT`] plus its text.
const MAX_ALIAS_BYTES: usize = 64 << 20;
const NODE_WEIGHT: usize = 64;

pub(super) fn parse(text: &str) -> Result<Vec<Node<'_>>, Fault> {
    let options = granit_parser::options! {
        emit_comments: false,
        // Above our own limit, so that the message is ours.
        flow_nesting_limit: 4 * MAX_DEPTH,
        block_nesting_limit: 4 * MAX_DEPTH,
        block_scalar_eof_without_line_feed: true,
    };
    let mut reader = Reader {
        text,
        parser: Parser::new_from_str_with_options(text, options),
        anchors: HashMap::default(),
        members: Vec::new(),
        items: Vec::new(),
        end: 0,
        weight: 0,
        alias_weight: 0,
        deepest: 0,
    };
    let mut roots = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => return Ok(roots),
            (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
            (event, span) => {
                roots.extend(Some(reader.node(event, span, 0)?).filter(|root| !matches!(root.value, Value::Null)));
            }
        }
    }
}

struct Anchored<'a> {
    node: Node<'a>,
    weight: usize,
    height: usize,
}

struct Reader<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchored<'a>>,
    /// The children of every open collection.
    members: Vec<Member<'a>>,
    items: Vec<Node<'a>>,
    /// Where the last value ended. A block collection's own end event lies past any comments after it.
    end: u32,
    /// The size of all that was read, with aliases expanded, and the aliases' share of it.
    weight: usize,
    alias_weight: usize,
    /// The greatest depth within the node being read, with aliases expanded.
    deepest: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), Fault> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                let range = span.byte_range().unwrap_or_default();
                Ok((event, Span::new(range.start, range.end)))
            }
            Some(Err(error)) if error.info().contains("recursion limit") => {
                Err(Fault::too_deep(error.marker().byte_offset().unwrap_or_default()))
            }
            Some(Err(error)) => Err(invalid(error.marker().byte_offset().unwrap_or_default(), &error.info())),
            None => Err(invalid(self.text.len(), "the text ends too early")),
        }
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node<'a>, Fault> {
        let anchor = event.anchor_id();
        let (weight_before, deepest_before) = (self.weight, std::mem::replace(&mut self.deepest, depth));
        self.weight += NODE_WEIGHT;
        let node = match event {
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span, depth)?,
            Event::Scalar { value, style, tag, .. } => {
                self.weight += value.len();
                self.end = self.end.max(span.end);
                let typed = tag.map_or(matches!(style, ScalarStyle::Plain { .. }), |tag| {
                    matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null"))
                });
                Node { span, value: typed.then(|| scalar::resolve(&value)).flatten().unwrap_or(Value::String(value)) }
            }
            _ if depth == MAX_DEPTH => return Err(Fault::too_deep(span.start as usize)),
            Event::SequenceStart { style, .. } => self.sequence(style, span, depth + 1)?,
            Event::MappingStart { style, .. } => self.mapping(style, span, depth + 1)?,
            _ => return Err(invalid(span.start as usize, "expected a value")),
        };
        if let Some(id) = anchor {
            let (weight, height) = (self.weight - weight_before, self.deepest - depth);
            self.anchors.insert(id, Anchored { node: node.clone(), weight, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn alias(&mut self, id: usize, span: Span, depth: usize) -> Result<Node<'a>, Fault> {
        let at = span.start as usize;
        let anchored = self.anchors.get(&id).ok_or_else(|| invalid(at, "an alias stands inside its own anchor"))?;
        self.end = span.end;
        self.weight += anchored.weight;
        self.alias_weight += anchored.weight;
        self.deepest = depth + anchored.height;
        if self.alias_weight > MAX_ALIAS_BYTES {
            return Err(Fault::new(
                at,
                format!("has aliases that expand over the limit of {} MiB", MAX_ALIAS_BYTES >> 20),
            ));
        }
        if self.deepest > MAX_DEPTH {
            return Err(Fault::too_deep(at));
        }
        Ok(anchored.node.clone())
    }

    fn sequence(&mut self, style: StructureStyle, open: Span, depth: usize) -> Result<Node<'a>, Fault> {
        self.deepest = depth;
        let first = self.items.len();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, close) => {
                    let value = Value::Array(self.items.drain(first..).collect());
                    return Ok(Node { span: self.close(style, open, close), value });
                }
                (event, span) => {
                    let item = self.node(event, span, depth)?;
                    self.items.push(item);
                }
            }
        }
    }

    fn mapping(&mut self, style: StructureStyle, open: Span, depth: usize) -> Result<Node<'a>, Fault> {
        self.deepest = depth;
        let first = self.members.len();
        let mut merged = Vec::new();
        loop {
            let (event, key_span) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                self.merge(first, &merged);
                let value = Value::Object(self.members.drain(first..).collect());
                return Ok(Node { span: self.close(style, open, key_span), value });
            }
            let merges = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let key = self.key(event, key_span, depth)?;
            let (event, span) = self.next()?;
            let value = self.node(event, span, depth)?;
            if !merges {
                self.members.push(Member { key, key_span, value });
            } else if value.is_object() {
                merged.push(value);
            } else if matches!(&value.value, Value::Array(items) if items.iter().all(Node::is_object)) {
                merged.extend_from_slice(value.items());
            } else {
                return Err(invalid(key_span.start as usize, "`<<` takes a mapping, or a list of mappings"));
            }
        }
    }

    /// A key is text as it is written: `200` and `on` name a response and a property.
    fn key(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Cow<'a, str>, Fault> {
        let node = self.node(event, span, depth)?;
        match node.value {
            Value::String(text) => Ok(text),
            Value::Array(_) | Value::Object(_) => Err(invalid(span.start as usize, "a key is a list or a mapping")),
            _ => Ok(self.text.get(node.span.range()).unwrap_or_default().into()),
        }
    }

    /// Adds what `sources` hold and the open mapping lacks; an earlier source wins.
    fn merge(&mut self, first: usize, sources: &[Node<'a>]) {
        if sources.is_empty() {
            return;
        }
        let mut taken: HashSet<_> = self.members[first..].iter().map(|member| member.key.clone()).collect();
        for source in sources {
            self.members.extend(source.members().iter().filter(|member| !taken.contains(&member.key)).cloned());
            taken.extend(source.members().iter().map(|member| member.key.clone()));
        }
    }

    fn close(&mut self, style: StructureStyle, open: Span, close: Span) -> Span {
        if style == StructureStyle::Flow {
            self.end = self.end.max(close.end);
        }
        Span { start: open.start, end: self.end.max(open.start) }
    }
}

fn invalid(offset: usize, cause: &str) -> Fault {
    Fault::new(offset, format!("is not valid YAML: {cause}"))
}
