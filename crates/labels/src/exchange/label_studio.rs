//! Label Studio's tasks, and its JSON and JSON-MIN exports.

use anyhow::{Context, Result, ensure};
use clausekit_records::Match;
use serde_json::{Value, json};

use super::{Reply, parse_answer};

/// The project's labelling interface, which names the fields of [`write`].
pub const INTERFACE: &str = r#"<View>
  <Header value="$corpus_a"/>
  <Text name="clause_a" value="$clause_a"/>
  <Header value="$corpus_b"/>
  <Text name="clause_b" value="$clause_b"/>
  <Choices name="equivalent" toName="clause_a" choice="single-radio" required="true">
    <Choice value="Equivalent"/>
    <Choice value="Not equivalent"/>
  </Choices>
</View>
"#;

pub fn write(pairs: &[Match]) -> Result<Vec<u8>> {
    let task = |pair: &Match| {
        let [a, b] = pair.pair()?;
        Ok(json!({"data": {
            "id": pair.id,
            "corpus_a": a.corpus, "clause_a": a.text, "corpus_b": b.corpus, "clause_b": b.text,
        }}))
    };
    let tasks = pairs.iter().map(task).collect::<Result<Vec<_>>>()?;
    Ok(format!("{:#}\n", Value::from(tasks)).into())
}

pub(super) fn read(name: &str, text: &str) -> Result<Vec<Reply>> {
    let tasks: Vec<Value> = serde_json::from_str(text).context(format!("{name}: invalid JSON"))?;
    let mut replies = Vec::new();
    for (task, number) in tasks.iter().zip(1..) {
        let place = format!("{name}: task {number}");
        let Some(data) = task.get("data") else {
            // JSON-MIN is flat, and its "id" is the task's, not ours.
            let reply = reply(&place, task, &task["equivalent"], &task["annotator"])?;
            ensure!(reply.texts.is_some(), "{place}: no \"data\" (export as JSON)");
            replies.push(Reply { id: String::new(), ..reply });
            continue;
        };
        let annotations =
            items(&task["annotations"]).filter(|given| given["was_cancelled"] != true);
        let before = replies.len();
        for annotation in annotations {
            let mut choices =
                items(&annotation["result"]).flat_map(|part| items(&part["value"]["choices"]));
            let choice = choices.next().unwrap_or_default();
            ensure!(choices.next().is_none(), "{place}: an annotation has more than one choice");
            replies.push(reply(&place, data, choice, &annotation["completed_by"])?);
        }
        if replies.len() == before {
            replies.push(Reply { place, ..Reply::default() });
        }
    }
    Ok(replies)
}

fn reply(place: &str, data: &Value, choice: &Value, user: &Value) -> Result<Reply> {
    let user = user.get("email").or(user.get("id")).unwrap_or(user);
    Ok(Reply {
        place: place.into(),
        id: plain(&data["id"]).unwrap_or_default(),
        texts: plain(&data["clause_a"]).zip(plain(&data["clause_b"])).map(Into::into),
        by: plain(user),
        equivalent: parse_answer(&plain(choice).unwrap_or_default()).context(place.to_owned())?,
        ..Reply::default()
    })
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn plain(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}
