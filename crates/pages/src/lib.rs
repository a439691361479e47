//! The one HTML layer: templates that escape what they are given, a style, and marked differences.

mod compared;
mod pieces;

use anyhow::{Context, Result};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Value};
use serde::Serialize;

pub use compared::{CLOSE_WORDING, Callout, Compared, Mark, Side};
pub use pieces::cut;

const SHARED: &[(&str, &str)] = &[
    ("base.html", include_str!("../templates/base.html")),
    ("parts.html", include_str!("../templates/parts.html")),
    ("style.css", include_str!("../templates/style.css")),
];

/// Templates by name. Those named `.html` escape every value, and may extend `base.html`.
pub struct Pages(Environment<'static>);

impl Pages {
    pub fn new(templates: &'static [(&str, &str)]) -> Self {
        let mut environment = Environment::new();
        let mut syntax = SyntaxConfig::builder();
        syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
        environment.set_syntax(syntax.build().expect("the delimiters are the usual ones"));
        environment.set_loader(move |name| {
            let found = templates.iter().chain(SHARED).find(|(known, _)| *known == name);
            Ok(found.map(|(_, source)| source.to_string()))
        });
        environment.add_filter("thousands", thousands);
        environment.add_filter("percent", percent);
        environment.add_filter("markdown", markdown);
        Self(environment)
    }

    pub fn render(&self, name: &str, context: &impl Serialize) -> Result<String> {
        let page =
            self.0.get_template(name).and_then(|page| page.render(Value::from(Serde(context))));
        page.with_context(|| format!("cannot fill in {name}"))
    }
}

/// JSON that no text in it can break out of a `<script>` element from.
pub fn script_json(data: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(data)?.replace('<', "\\u003c"))
}

fn thousands(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

fn percent(share: Option<f64>, decimals: Option<usize>) -> String {
    share.map_or("–".into(), |share| format!("{:.*}%", decimals.unwrap_or(0), share * 100.0))
}

/// Text that stays text in a Markdown table's cell.
fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '$' | '~' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_stays_text() {
        let pages =
            Pages::new(&[("a.html", "{{ x }}"), ("a.md", "{{ x|markdown }} {{ n|thousands }}")]);
        let context = json!({"x": "<b>|\n", "n": 1_002_003});
        assert_eq!(pages.render("a.html", &context).unwrap(), "&lt;b&gt;|\n");
        assert_eq!(pages.render("a.md", &context).unwrap(), r"\<b\>\|  1,002,003");
        assert_eq!(script_json(&"</script>").unwrap(), r#""\u003c/script>""#);
    }
}
