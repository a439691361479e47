//! The properties of paragraphs and runs that matter here, and the styles that they come from.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::{attribute, child, children, number, switch, value};

/// Styles may be based on each other in a circle.
const MAX_ANCESTORS: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct Properties {
    pub list: Option<u32>,
    pub level: Option<u32>,
    /// In points.
    pub indent: Option<f32>,
    pub strong: Option<bool>,
    /// Struck out or hidden.
    pub erased: Option<bool>,
    pub is_heading: bool,
    pub is_contents: bool,
}

#[derive(Default)]
pub struct Styles(FxHashMap<String, Properties>);

impl Properties {
    /// Those set on a style, a paragraph or a run.
    pub fn read(owner: Node) -> Self {
        let (paragraph, run) = (child(owner, "pPr"), child(owner, "rPr"));
        let numbering = paragraph.and_then(|properties| child(properties, "numPr"));
        let indent = paragraph.and_then(|properties| child(properties, "ind"));
        let indent =
            indent.and_then(|indent| attribute(indent, "left").or(attribute(indent, "start")));
        let any = |names: [&str; 3]| names.iter().filter_map(|name| switch(run?, name)).max();
        Self {
            list: numbering.and_then(|numbering| number(numbering, "numId")),
            level: numbering.and_then(|numbering| number(numbering, "ilvl")),
            indent: indent
                .and_then(|twentieths| Some(f32::from(twentieths.parse::<i16>().ok()?) / 20.0)),
            strong: any(["b", "i", "u"]),
            erased: any(["strike", "dstrike", "vanish"]),
            ..Self::default()
        }
    }

    pub fn or(self, base: Self) -> Self {
        Self {
            list: self.list.or(base.list),
            level: self.level.or(base.level),
            indent: self.indent.or(base.indent),
            strong: self.strong.or(base.strong),
            erased: self.erased.or(base.erased),
            is_heading: self.is_heading || base.is_heading,
            is_contents: self.is_contents || base.is_contents,
        }
    }
}

impl Styles {
    pub fn read(root: Node) -> Self {
        let styles =
            children(root, "style").filter_map(|style| Some((attribute(style, "styleId")?, style)));
        let styles: FxHashMap<_, _> = styles.collect();
        let own = |style: Node| {
            let name = value(style, "name").unwrap_or_default().to_lowercase();
            let (is_heading, is_contents) =
                (name.contains("heading") || name == "title", name.starts_with("toc"));
            Properties { is_heading, is_contents, ..Properties::read(style) }
        };
        let resolved = styles.iter().map(|(&id, &style)| {
            let line = std::iter::successors(Some(style), |&style| {
                styles.get(value(style, "basedOn")?).copied()
            });
            (
                id.to_owned(),
                line.take(MAX_ANCESTORS).map(own).fold(Properties::default(), Properties::or),
            )
        });
        Self(resolved.collect())
    }

    pub fn get(&self, id: Option<&str>) -> Properties {
        id.and_then(|id| self.0.get(id)).copied().unwrap_or_default()
    }
}
