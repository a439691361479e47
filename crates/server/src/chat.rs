//! Chat completions of one prompt each.

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};
use clausekit_records::Progress;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Server;
use crate::cache::Slot;
use crate::client::Refusal;

/// Settings that some servers and models refuse, and that a request can do without.
const OPTIONAL: [&str; 3] = ["logprobs", "temperature", "max_tokens"];

pub struct Chat {
    pub model: String,
    pub max_tokens: u32,
    /// The folder that keeps replies.
    pub cache: PathBuf,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    /// Whether `max_tokens` ended it.
    pub cut_off: bool,
    /// Empty when the server gives no log-probabilities.
    pub tokens: Vec<Token>,
    /// Whether it came without a request: from the cache, or from an equal prompt.
    #[serde(skip)]
    pub reused: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Token {
    pub text: String,
    /// The likeliest tokens at this place, with their log-probabilities.
    pub rivals: Vec<(String, f64)>,
}

impl Server {
    /// A reply to each prompt, each cached as it arrives. Advances `progress` by one for each.
    pub fn chat(
        &self,
        chat: &Chat,
        prompts: &[String],
        progress: &dyn Progress,
    ) -> Result<Vec<Reply>> {
        let copies = prompts.iter().zip(0..).into_group_map();
        let distinct = prompts.iter().unique().collect_vec();
        let refused = Mutex::default();
        let replies = self.in_parallel(&distinct, |prompt| {
            let reply = self.cached_reply(chat, prompt, &refused);
            progress.advance(copies[prompt].len() as u64);
            reply
        })?;
        let mut in_order = vec![Reply::default(); prompts.len()];
        for (prompt, mut reply) in distinct.into_iter().zip(replies) {
            for &position in &copies[prompt] {
                in_order[position] = reply.clone();
                reply.reused = true;
            }
        }
        Ok(in_order)
    }

    fn cached_reply(&self, chat: &Chat, prompt: &str, refused: &Mutex<Vec<&str>>) -> Result<Reply> {
        let slot =
            Slot::new(&chat.cache, &format!("{} {}", self.address.0, chat.request(prompt, &[])));
        if let Some(reply) = slot.read() {
            return Ok(Reply { reused: true, ..reply });
        }
        let completion = loop {
            let left_out = refused.lock().unwrap().clone();
            match self.post::<Value>("chat/completions", &chat.request(prompt, &left_out)) {
                Ok(completion) => break completion,
                Err(error) => match refused_setting(&error, &left_out) {
                    Some(setting) => refused.lock().unwrap().push(setting),
                    None => return Err(error),
                },
            }
        };
        let reply = Reply::of(&completion["choices"][0]);
        let reply =
            reply.with_context(|| format!("{}: the reply holds no message", self.address))?;
        slot.write(&reply)?;
        Ok(reply)
    }
}

fn refused_setting(error: &anyhow::Error, left_out: &[&str]) -> Option<&'static str> {
    let refusal = error
        .downcast_ref::<Refusal>()
        .filter(|it| matches!(it.status.as_u16(), 400 | 403 | 422))?;
    OPTIONAL.into_iter().find(|name| !left_out.contains(name) && refusal.body.contains(name))
}

impl Chat {
    fn request(&self, prompt: &str, left_out: &[&str]) -> Value {
        let mut request =
            json!({"model": self.model, "messages": [{"role": "user", "content": prompt}]});
        let limit =
            if left_out.contains(&"max_tokens") { "max_completion_tokens" } else { "max_tokens" };
        request[limit] = self.max_tokens.into();
        if !left_out.contains(&"temperature") {
            request["temperature"] = 0.into();
        }
        if !left_out.contains(&"logprobs") {
            request["logprobs"] = true.into();
            request["top_logprobs"] = 5.into();
        }
        request
    }
}

impl Reply {
    /// Any part but the message may be missing or null.
    fn of(choice: &Value) -> Option<Self> {
        let list = |value| Value::as_array(value).into_iter().flatten();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let rival = |rival: &Value| Some((text(&rival["token"]), rival["logprob"].as_f64()?));
        let tokens = list(&choice["logprobs"]["content"]).map(|token| Token {
            text: text(&token["token"]),
            rivals: list(&token["top_logprobs"]).filter_map(rival).collect(),
        });
        Some(Self {
            text: text(&choice.get("message")?["content"]),
            cut_off: choice["finish_reason"] == "length",
            tokens: tokens.collect(),
            reused: false,
        })
    }
}
