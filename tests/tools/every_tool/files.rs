//! The jobs' input: three small corpora, and records of every kind made from them.

use itertools::{Itertools, iproduct};
use serde_json::{Value, json};

use crate::running::{Scratch, lines};

/// The last has a joiner, and characters of two UTF-16 units.
pub const OTHER_SCRIPTS: [&str; 4] = [
    "आपूर्तिकर्ता तीस दिनों के भीतर ₹५०,००० का भुगतान करेगा और क्षतिपूर्ति देगा।",
    "يجب على المورّد دفع الرسوم خلال ٣٠ يومًا من تاريخ الفاتورة.",
    "供应商应在收到发票后三十日内支付全部费用。",
    "The buyer shall pay the 👩🏽‍⚖️ fee for each 𠮷 sign 🙂 within thirty days.",
];

const DUTIES: [&str; 5] = [
    "insure the goods against fire",
    "keep all records for six years",
    "give written notice of any breach",
    "pay interest on late invoices",
    "return confidential papers on request",
];

fn texts() -> Vec<String> {
    let parties = [
        "The Supplier shall",
        "At its own cost and without delay the Tenant must",
        "No agent need",
        "and, where asked, to",
    ];
    let english = iproduct!(parties, DUTIES).map(|(party, duty)| format!("{party} {duty}."));
    OTHER_SCRIPTS.map(String::from).into_iter().chain(english).collect()
}

/// Ids are numbers in strings, and differ between corpora.
fn clauses(corpus: &str, first_id: usize) -> Vec<Value> {
    let clause = |(n, text): (usize, String)| {
        let text = if corpus == "UK" {
            format!("{text} It binds their successors and assigns too.")
        } else {
            text
        };
        json!({
            "id": (first_id + n).to_string(), "corpus": corpus, "doc": "a.pdf", "page": 1 + n / 10,
            "text": text, "fragment": n % 2 == 1,
        })
    };
    texts().into_iter().enumerate().map(clause).collect()
}

/// Contracts in CUAD's layout, each with the span of its one answer.
fn answered() -> Vec<(Value, Value)> {
    let texts = texts();
    let contract = |n: usize| {
        let (title, answer) = (n.to_string(), &texts[4]);
        let context = format!("{}\n{answer}\n{}", texts[n % 4], texts[5 + n]);
        let start = texts[n % 4].chars().count() + 1;
        let question = json!({"id": format!("{n}__Insurance"), "answers": [{"text": answer, "answer_start": start}]});
        let span = json!({
            "doc": title, "category": "Insurance", "start": start, "end": start + answer.len(),
            "page": 1, "text": answer, "probability": 0.5,
        });
        (json!({"title": title, "paragraphs": [{"context": context, "qas": [question]}]}), span)
    };
    (0..8).map(contract).collect()
}

pub fn folder() -> Scratch {
    let [queries, au, uk] =
        [("IN", 100), ("AU", 200), ("UK", 300)].map(|(name, id)| clauses(name, id));
    let hit = |clause: &Value, score| json!({"corpus": clause["corpus"], "id": clause["id"], "score": score});
    let ranking = |n: usize| {
        let hits = [&au, &uk]
            .map(|corpus| [hit(&corpus[n], 0.75), hit(&corpus[(n + 1) % corpus.len()], 0.25)]);
        json!({"query": queries[n], "by": "hand", "hits": hits.concat()})
    };
    let pair = |n: usize| {
        let (clauses, equivalent, predicted) =
            ([&queries[n], &au[n]], n.is_multiple_of(2), n.is_multiple_of(3));
        json!({"id": n.to_string(), "clauses": clauses, "equivalent": equivalent, "predicted": predicted})
    };
    let typed = |clause: &Value| json!({"id": clause["id"], "corpus": clause["corpus"], "types": [clause["page"].to_string()]});
    let (contracts, spans): (Vec<_>, Vec<_>) = answered().into_iter().unzip();
    let document = |contract: &Value| json!({"doc": contract["title"], "text": contract["paragraphs"][0]["context"]});
    let records = [
        ("rankings", (0..queries.len()).map(ranking).collect()),
        ("pairs", (0..queries.len()).map(pair).collect()),
        ("types", queries.iter().chain(&au).map(typed).collect()),
        ("documents", contracts.iter().map(document).collect()),
        ("spans", spans),
        ("IN", queries),
        ("AU", au),
        ("UK", uk),
    ];
    let folder = Scratch::new();
    for (name, records) in records {
        folder.write(&format!("{name}.jsonl"), lines(&records));
    }
    folder.write("cuad.json", format!("{:#}", json!({"data": contracts})));
    folder.write(
        "contract.txt",
        texts().iter().zip(1..).map(|(text, n)| format!("{n}. {text}\n\n")).join(""),
    );
    folder.write("qrels.txt", "100 0 200 1\n101 0 302 2\n");
    std::fs::create_dir(folder.path("made")).unwrap();
    folder
}
