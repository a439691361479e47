//! Vectors from a server's embedding model.

use anyhow::{Result, ensure};
use clausekit_records::Progress;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use crate::Server;

/// The most that Text Embeddings Inference takes by default.
const TEXTS_PER_REQUEST: usize = 32;

#[derive(Deserialize)]
struct Embeddings {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    index: Option<usize>,
    embedding: Vec<f32>,
}

impl Server {
    /// A vector for each text, all of one length, as the server gives them: not normalised here,
    /// and not cached. Advances `progress` by one for each text.
    pub fn embeddings(
        &self,
        model: &str,
        texts: &[&str],
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<f32>>> {
        let batches = texts.chunks(TEXTS_PER_REQUEST).collect_vec();
        let vectors = self.in_parallel(&batches, |texts| {
            // OpenAI refuses an empty text.
            let input =
                texts.iter().map(|&text| if text.is_empty() { " " } else { text }).collect_vec();
            let request = json!({"model": model, "input": input, "encoding_format": "float"});
            let Embeddings { mut data } = self.post("embeddings", &request)?;
            ensure!(
                data.len() == texts.len(),
                "{}: {} vectors for {} texts",
                self.address,
                data.len(),
                texts.len()
            );
            data.sort_by_key(|vector| vector.index);
            progress.advance(texts.len() as u64);
            Ok(data.into_iter().map(|vector| vector.embedding).collect_vec())
        })?;
        let vectors = vectors.into_iter().flatten().collect_vec();
        let sound =
            vectors.iter().all(|vector| !vector.is_empty() && vector.len() == vectors[0].len());
        ensure!(sound, "{}: the vectors are empty or differ in length", self.address);
        Ok(vectors)
    }
}

#[cfg(test)]
mod tests {
    use clausekit_records::Silent;
    use serde_json::Value;

    use super::*;

    #[test]
    fn vectors_come_in_the_order_of_the_texts() {
        let mock = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let server = Server::new(&format!("http://{}", mock.server_addr()), 2).unwrap();
        std::thread::spawn(move || {
            for mut request in mock.incoming_requests() {
                let asked: Value = serde_json::from_reader(request.as_reader()).unwrap();
                let vector = |(index, text): (usize, &Value)| json!({"index": index, "embedding": [text.as_str().unwrap().len()]});
                let data = asked["input"].as_array().unwrap().iter().enumerate().rev().map(vector);
                let body = json!({"data": data.collect_vec()}).to_string();
                request.respond(tiny_http::Response::from_string(body)).unwrap();
            }
        });
        let texts = (1..100).map(|length| "x".repeat(length)).collect_vec();
        let vectors =
            server.embeddings("m", &texts.iter().map(String::as_str).collect_vec(), &Silent);
        assert_eq!(vectors.unwrap(), (1..100).map(|length| vec![length as f32]).collect_vec());
    }
}
