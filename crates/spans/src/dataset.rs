//! Contracts with their answers, in CUAD's layout (which is SQuAD's).

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use clausekit_records::Source;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// A kind of passage to look for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Category {
    pub name: String,
    pub description: String,
    /// What a question-answering model is asked.
    pub question: String,
}

impl Category {
    /// CUAD's questions end in "Details:" and the description. Any other is its own description.
    pub fn new(name: &str, question: &str) -> Self {
        let question = if question.trim().is_empty() { name } else { question };
        let details = question.split_once("Details:").map_or(question, |(_, details)| details);
        let description = details.split_whitespace().join(" ");
        Self { name: name.into(), description, question: question.into() }
    }
}

#[derive(Default)]
pub struct Dataset {
    pub contracts: Vec<Contract>,
}

pub struct Contract {
    pub title: String,
    pub text: String,
    pub questions: Vec<Question>,
}

#[derive(Deserialize)]
pub struct Question {
    /// The contract's title, two underscores and the category.
    pub id: String,
    #[serde(default)]
    pub question: String,
    #[serde(default)]
    pub answers: Vec<Answer>,
}

#[derive(Deserialize)]
pub struct Answer {
    pub text: String,
    /// In code points.
    answer_start: usize,
}

#[derive(Deserialize)]
struct File {
    data: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    title: String,
    paragraphs: Vec<Paragraph>,
}

#[derive(Deserialize)]
struct Paragraph {
    context: String,
    #[serde(default)]
    qas: Vec<Question>,
}

impl Dataset {
    /// The contracts of all the files.
    pub fn read(sources: impl IntoIterator<Item = Source>) -> Result<Self> {
        let (mut contracts, mut titles) = (Vec::new(), FxHashSet::default());
        for source in sources {
            let name = source.name().to_owned();
            for contract in parse(&source.text()?).context(name.clone())? {
                let title = &contract.title;
                ensure!(
                    titles.insert(title.clone()),
                    "{name}: a second contract has the title {title:?} (rename it)"
                );
                contracts.push(contract);
            }
        }
        Ok(Self { contracts })
    }

    /// Every category that is asked, in the order of first appearance.
    pub fn categories(&self) -> Vec<Category> {
        let asked = self.contracts.iter().flat_map(Contract::asked);
        asked
            .unique_by(|&(name, _)| name)
            .map(|(name, asked)| Category::new(name, &asked.question))
            .collect()
    }
}

fn parse(json: &str) -> Result<Vec<Contract>> {
    if json.trim().is_empty() {
        return Ok(Vec::new());
    }
    let layout = r#"{"data":[{"title","paragraphs":[{"context","qas"}]}]}"#;
    let file: File =
        serde_json::from_str(json).with_context(|| format!("not in CUAD's layout, {layout}"))?;
    file.data.into_iter().map(Contract::new).collect()
}

impl Contract {
    fn new(Entry { title, paragraphs }: Entry) -> Result<Self> {
        let Ok([Paragraph { context, qas }]) = <[_; 1]>::try_from(paragraphs) else {
            return Err(anyhow!(
                "{title:?}: \"paragraphs\" must hold one entry, the whole contract"
            ));
        };
        let prefix = format!("{title}__");
        for Question { id, answers, .. } in &qas {
            let named = id.strip_prefix(&prefix).is_some_and(|category| !category.is_empty());
            ensure!(named, "the question id {id:?} must be {prefix:?} followed by a category");
            ensure!(answers.iter().all(|a| !a.text.trim().is_empty()), "{id}: an answer is empty");
        }
        match qas.iter().map(|question| &question.id).duplicates().next() {
            Some(id) => Err(anyhow!("{id} is asked twice (put all its answers in one question)")),
            None => Ok(Self { title, text: context, questions: qas }),
        }
    }

    /// Each question with the name of its category.
    pub fn asked(&self) -> impl Iterator<Item = (&str, &Question)> {
        self.questions.iter().map(|question| (&question.id[self.title.len() + 2..], question))
    }
}

impl Answer {
    /// Where the answer lies in its contract's text, in bytes.
    pub(crate) fn locate(&self, text: &str) -> Result<Range<usize>> {
        let start = text.char_indices().nth(self.answer_start).map(|(byte, _)| byte);
        let start = start.filter(|&start| text[start..].starts_with(&self.text));
        start.map(|start| start..start + self.text.len()).with_context(|| {
            let Self { text, answer_start } = self;
            format!("{text:.40?} is not at answer_start {answer_start} (count code points from 0)")
        })
    }
}
