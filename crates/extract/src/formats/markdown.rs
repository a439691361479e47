//! A Markdown file's paragraphs.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::drafting::{Ending, Marker, is_definition};
use crate::paragraph::{Paragraph, Role, Styled};

const INDENT: f32 = 20.0;

#[derive(Default)]
struct Writer {
    paragraphs: Vec<Paragraph>,
    current: Styled,
    role: Role,
    /// The next number of each open list; None for bullets.
    lists: Vec<Option<u64>>,
    /// An item's number or bullet, until its text comes.
    marker: Option<String>,
    strong: usize,
    at_line_start: bool,
}

pub fn paragraphs(text: &str) -> Vec<Paragraph> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let (mut writer, mut hidden) = (Writer::default(), 0);
    for event in Parser::new_ext(text, options) {
        match event {
            Event::Start(Tag::Strikethrough | Tag::MetadataBlock(_) | Tag::Image { .. }) => {
                hidden += 1
            }
            Event::End(TagEnd::Strikethrough | TagEnd::MetadataBlock(_) | TagEnd::Image) => {
                hidden -= 1
            }
            _ if hidden > 0 => {}
            event => writer.take(event),
        }
    }
    writer.end(Role::Body);
    writer.paragraphs
}

impl Writer {
    fn take(&mut self, event: Event) {
        match event {
            Event::Text(text) | Event::Code(text) => {
                text.split_inclusive('\n').for_each(|line| self.write(line))
            }
            Event::SoftBreak | Event::HardBreak => self.write("\n"),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.write("\n"),
            Event::Html(html) if !html.starts_with("<!--") => {
                let outside_tags =
                    html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
                outside_tags.for_each(|text| self.write(text));
            }
            Event::Start(Tag::Strong | Tag::Emphasis) => self.strong += 1,
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => self.strong -= 1,
            Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link) | Event::InlineHtml(_) => {}
            Event::Start(Tag::Heading { .. }) => self.end(Role::Heading),
            Event::Start(Tag::TableRow | Tag::TableHead) => self.end(Role::Label),
            Event::Start(Tag::TableCell) => {}
            Event::End(TagEnd::TableCell) => self.end(Role::Cell),
            Event::Start(Tag::List(first)) => {
                self.end(Role::Body);
                self.lists.push(first);
            }
            Event::End(TagEnd::List(_)) => _ = self.lists.pop(),
            Event::Start(Tag::Item) => self.start_item(),
            _ => self.end(Role::Body),
        }
    }

    fn start_item(&mut self) {
        self.end(Role::Body);
        if let Some(Some(next)) = self.lists.last_mut() {
            *next += 1;
            let numbers = self.lists.iter().take(8).flatten().map(|next| format!("{}.", next - 1));
            self.marker = Some(numbers.collect());
        } else {
            self.marker = Some("•".into());
        }
    }

    fn write(&mut self, text: &str) {
        // Markdown knows no "(a)" or "2.1", so people start a line with one and no blank line before.
        let is_new = || Marker::parse(text).is_some() || is_definition(text);
        if self.at_line_start
            && Ending::of(self.current.text.trim_end()) != Ending::Open
            && is_new()
        {
            self.end(Role::Body);
        }
        if let Some(marker) = self.marker.take().filter(|_| Marker::parse(text).is_none()) {
            self.current.push_raw(&(marker + "\t"), false);
        }
        self.current.push_raw(text, self.strong > 0);
        self.at_line_start = text.ends_with('\n');
    }

    fn end(&mut self, next: Role) {
        let (styled, role) =
            (std::mem::take(&mut self.current), std::mem::replace(&mut self.role, next));
        self.paragraphs.extend(Paragraph::new(styled, INDENT * self.lists.len() as f32, role));
    }
}
