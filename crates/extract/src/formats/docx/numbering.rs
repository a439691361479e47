//! Word's automatic numbers (ECMA-376 part 1, 17.9).

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::styles::{Properties, Styles};
use super::{attribute, child, children, number, switch, value};
use crate::drafting::roman;

const LEVELS: usize = 9;

#[derive(Clone, Default)]
struct Level {
    start: u32,
    format: String,
    /// "%1.%2", where %n is the count of level n.
    pattern: String,
    /// Shows every level in digits.
    is_legal: bool,
    /// The count starts again after an item of a level before this one.
    restart: Option<usize>,
    style: Option<String>,
    indent: Option<f32>,
}

struct List {
    /// Lists with one definition share their counts.
    definition: u32,
    levels: [Level; LEVELS],
    /// The levels that start again when this list first uses them.
    restarts: [bool; LEVELS],
}

#[derive(Default)]
pub struct Numbering {
    lists: FxHashMap<u32, List>,
    counts: FxHashMap<u32, [Option<u32>; LEVELS]>,
}

impl Numbering {
    pub fn read(root: Node, styles: &Styles) -> Self {
        let by_id = |name, key| -> FxHashMap<u32, Node> {
            children(root, name)
                .filter_map(|node| Some((attribute(node, key)?.parse().ok()?, node)))
                .collect()
        };
        let (definitions, lists) = (by_id("abstractNum", "abstractNumId"), by_id("num", "numId"));
        let lists = lists.iter().filter_map(|(&id, &list)| {
            let own = number(list, "abstractNumId")?;
            // A definition may only name a list style, whose list has the levels.
            let linked = styles.get(value(*definitions.get(&own)?, "numStyleLink")).list;
            let definition =
                linked.and_then(|list| number(*lists.get(&list)?, "abstractNumId")).unwrap_or(own);
            Some((id, List::read(list, definition, *definitions.get(&definition)?)))
        });
        Self { lists: lists.collect(), counts: FxHashMap::default() }
    }

    /// Counts a paragraph, and gives its number and its level's indent.
    pub fn next(
        &mut self,
        properties: Properties,
        style: Option<&str>,
    ) -> Option<(String, Option<f32>)> {
        let list = self.lists.get_mut(&properties.list?)?;
        let by_style = || {
            list.levels.iter().position(|level| style.is_some() && level.style.as_deref() == style)
        };
        let depth = properties
            .level
            .map(|level| level as usize)
            .or_else(by_style)
            .unwrap_or(0)
            .min(LEVELS - 1);
        let counts = self.counts.entry(list.definition).or_default();
        if std::mem::take(&mut list.restarts[depth]) {
            counts[depth] = None;
        }
        for (index, (count, level)) in counts.iter_mut().zip(&list.levels).enumerate() {
            if index < depth {
                *count = count.or(Some(level.start));
            } else if index == depth {
                *count = Some(count.map_or(level.start, |count| count.saturating_add(1)));
            } else if level.restart.is_none_or(|after| depth < after) {
                *count = None;
            }
        }
        Some((list.label(depth, counts), list.levels[depth].indent))
    }
}

impl List {
    fn read(list: Node, definition: u32, levels: Node) -> Self {
        let mut read = Self { definition, levels: Default::default(), restarts: [false; LEVELS] };
        let depth = |node: Node| {
            attribute(node, "ilvl")?.parse().ok().filter(|&depth: &usize| depth < LEVELS)
        };
        for (depth, level) in children(levels, "lvl").filter_map(|node| Some((depth(node)?, node)))
        {
            read.levels[depth] = Level::read(level);
        }
        for (depth, change) in
            children(list, "lvlOverride").filter_map(|node| Some((depth(node)?, node)))
        {
            if let Some(level) = child(change, "lvl") {
                read.levels[depth] = Level::read(level);
            }
            if let Some(start) = number(change, "startOverride") {
                (read.levels[depth].start, read.restarts[depth]) = (start, true);
            }
        }
        read
    }

    fn label(&self, depth: usize, counts: &[Option<u32>]) -> String {
        let own = &self.levels[depth];
        if own.format == "bullet" {
            return "•".into();
        }
        let mut label = own.pattern.clone();
        for (index, level) in self.levels.iter().enumerate() {
            let format = if own.is_legal { "decimal" } else { &level.format };
            label = label.replace(
                &format!("%{}", index + 1),
                &spell(counts[index].unwrap_or(level.start), format),
            );
        }
        label
    }
}

impl Level {
    fn read(level: Node) -> Self {
        Self {
            start: number(level, "start").unwrap_or(0),
            format: value(level, "numFmt").unwrap_or_default().into(),
            pattern: value(level, "lvlText").unwrap_or_default().chars().take(100).collect(),
            is_legal: switch(level, "isLgl") == Some(true),
            restart: number(level, "lvlRestart").map(|after| after as usize),
            style: value(level, "pStyle").map(Into::into),
            indent: Properties::read(level).indent,
        }
    }
}

fn spell(count: u32, format: &str) -> String {
    // After z come aa and bb.
    let letters = |a: u8| {
        char::from(a + ((count - 1) % 26) as u8).to_string().repeat(count.div_ceil(26) as usize)
    };
    match (format, count) {
        ("none", _) => String::new(),
        ("lowerLetter", 1..=780) => letters(b'a'),
        ("upperLetter", 1..=780) => letters(b'A'),
        ("lowerRoman", 1..4000) => roman(count),
        ("upperRoman", 1..4000) => roman(count).to_uppercase(),
        ("decimalZero", _) => format!("{count:02}"),
        _ => count.to_string(),
    }
}
