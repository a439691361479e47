//! Texts to token ids, without the padding and truncation that tokenizer files ask for.

use std::path::Path;

use anyhow::{Error, Result, ensure};
use clausekit_records::Source;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokenizers::utils::truncation::truncate_encodings;
use tokenizers::{Encoding, PostProcessor, TruncationDirection, TruncationParams};
use xxhash_rust::xxh3::xxh3_128;

use super::Checkpoint;

pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    /// The longest sequence, special tokens included.
    pub max_tokens: usize,
    pub(crate) fingerprint: u128,
}

#[derive(Default, Deserialize)]
struct Settings {
    do_lower_case: Option<bool>,
    model_max_length: Option<f64>,
}

impl Tokenizer {
    /// `max_tokens` is the most that the network takes. The tokenizer's own limit may be lower.
    pub fn read(checkpoint: &Checkpoint, max_tokens: usize) -> Result<Self> {
        let settings: Settings = checkpoint.json_or_default("tokenizer_config.json")?;
        let parse = |definition: String| {
            let inner: tokenizers::Tokenizer = serde_json::from_str(&definition)?;
            Ok((inner, xxh3_128(definition.as_bytes())))
        };
        let (mut inner, fingerprint) = match checkpoint.find("tokenizer.json")? {
            Some(_) => checkpoint.read("tokenizer.json", |path| parse(Source::open(path)?.text()?)),
            None => checkpoint.read("vocab.txt", |path| parse(word_piece(path, &settings)?)),
        }?;
        inner.with_padding(None).with_truncation(None).map_err(Error::msg)?;
        let max_tokens = max_tokens.min(settings.model_max_length.unwrap_or(f64::MAX) as usize);
        Ok(Self { inner, max_tokens, fingerprint })
    }

    /// A text's own tokens, cut a little past what any sequence can hold.
    pub fn split(&self, text: &str) -> Result<Encoding> {
        let mut tokens = self.inner.encode_fast(text, false).map_err(Error::msg)?;
        tokens.truncate(2 * self.max_tokens, 0, TruncationDirection::Right);
        tokens.take_overflowing();
        Ok(tokens)
    }

    /// The sequence for one split text or two, and whether it had to be cut (the longer first).
    pub fn join(&self, first: Encoding, second: Option<Encoding>) -> Result<(Encoding, bool)> {
        let room = self.max_tokens.saturating_sub(self.special_tokens(second.is_some()));
        let truncated = first.len() + second.as_ref().map_or(0, Encoding::len) > room;
        let limit = TruncationParams { max_length: room, ..TruncationParams::default() };
        let (mut first, mut second) =
            truncate_encodings(first, second, &limit).map_err(Error::msg)?;
        first.take_overflowing();
        second.as_mut().map(Encoding::take_overflowing);
        Ok((self.inner.post_process(first, second, true).map_err(Error::msg)?, truncated))
    }

    /// Sequences of at most `length` tokens that cover all of `text`, each sharing `overlap` tokens
    /// with the next. Offsets count bytes. With a question, the text is sequence 1, else 0.
    pub fn windows(
        &self,
        question: Option<&str>,
        text: &str,
        length: usize,
        overlap: usize,
    ) -> Result<Vec<Encoding>> {
        let encode = |text| self.inner.encode(text, false).map_err(Error::msg);
        let (question, mut first) = (question.map(encode).transpose()?, encode(text)?);
        let taken =
            self.special_tokens(question.is_some()) + question.as_ref().map_or(0, Encoding::len);
        let room = length.min(self.max_tokens).saturating_sub(taken);
        ensure!(room > overlap, "the question leaves no room for text in a window of {length}");
        first.truncate(room, overlap, TruncationDirection::Right);
        let rest = first.take_overflowing();
        let windows = [first].into_iter().chain(rest).map(|mut window| match question.clone() {
            Some(question) => {
                window.set_type_ids(vec![1; window.len()]);
                self.inner.post_process(question, Some(window), true)
            }
            None => self.inner.post_process(window, None, true),
        });
        windows.collect::<Result<_, _>>().map_err(Error::msg)
    }

    fn special_tokens(&self, is_pair: bool) -> usize {
        self.inner.get_post_processor().map_or(0, |processor| processor.added_tokens(is_pair))
    }
}

/// The `tokenizer.json` of an older BERT model, which has only a list of word pieces.
fn word_piece(vocabulary: &Path, settings: &Settings) -> Result<String> {
    let pieces = Source::open(vocabulary)?.text()?;
    let ids: Map<_, _> =
        pieces.lines().zip(0..).map(|(s, id)| (s.into(), Value::from(id))).collect();
    let definition = json!({
        "normalizer": {
            "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
            "lowercase": settings.do_lower_case.unwrap_or(true),
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {
            "type": "BertProcessing",
            "cls": ["[CLS]", ids.get("[CLS]")], "sep": ["[SEP]", ids.get("[SEP]")],
        },
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": ids,
        },
    });
    Ok(definition.to_string())
}
