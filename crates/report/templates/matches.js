"use strict";
{
  const PER_PAGE = 25;
  const MOST_PRINTED = 500;
  const matches = readData("match-data");
  const clauses = matches.flatMap(match => match.clauses);
  const textOf = clause => clause.pieces.map(([text]) => text).join("");
  const fold = text => text.toLowerCase().replace(/[‘’]/g, "'").replace(/\s+/g, " ");
  const distinct = values => [...new Set(values)].filter(Boolean).sort();
  const readable = name => name.replace(/[-_]/g, " ");
  matches.forEach((match, index) => (match.number = index + 1));
  const areChances = matches.every(({ score }) => score >= 0 && score <= 1);
  let kept = matches;
  let page = 0;

  function offer(id, options) {
    options.forEach(([text, value]) => byId(id).append(new Option(text, value)));
    byId(id).parentElement.hidden = !options.length;
  }

  function setUpFilters() {
    const scores = matches.map(match => match.score).filter(score => score !== null).sort((a, b) => a - b);
    const [min, max] = [Math.floor(scores[0]), Math.ceil(scores.at(-1))];
    if (scores.length) Object.assign(byId("least"), { min, max, step: 0.01, value: min });
    byId("least").parentElement.hidden = !scores.length;
    const origins = field => distinct(clauses.map(clause => clause[field])).map(name => [name, `${field}:${name}`]);
    offer("origin", [...origins("corpus"), ...origins("doc")]);
    offer("type", distinct(matches.map(match => match.type)).map(type => [readable(type), type]));
    offer("differs", distinct(clauses.flatMap(clause => clause.callouts.map(({ kind }) => kind))).map(kind => [kind, kind]));
  }

  function filter() {
    const words = [...fold(byId("search").value).matchAll(/["“]([^"”]+)["”]?|[^\s"“”]+/g)].map(found => found[1] ?? found[0]);
    const [least, origin, type, differs] = ["least", "origin", "type", "differs"].map(id => byId(id).value);
    const anyScore = byId("least").parentElement.hidden || least === byId("least").min;
    const searched = match => (match.searched ??= fold(match.clauses.map(c => `${c.citation} ¶ ${textOf(c)}`).join(" ¶ ")));
    kept = matches.filter(match =>
      (anyScore || (match.score !== null && match.score >= Number(least))) &&
      (!type || match.type === type) &&
      (!origin || match.clauses.some(c => origin === `corpus:${c.corpus}` || origin === `doc:${c.doc}`)) &&
      (!differs || match.clauses.some(c => c.callouts.some(({ kind }) => kind === differs))) &&
      words.every(word => searched(match).includes(word)));
    byId("least-shown").value = Number(least).toFixed(2);
    turnTo(0);
  }

  function turnTo(number) {
    page = number;
    draw(page * PER_PAGE, PER_PAGE);
    byId("previous").disabled = page === 0;
    byId("next").disabled = (page + 1) * PER_PAGE >= kept.length;
  }

  function draw(first, most) {
    const shown = kept.slice(first, first + most);
    byId("rows").replaceChildren(...shown.map(card));
    const all = counted(matches.length, "match", "matches");
    const range = shown.length < kept.length ? `, showing ${first + 1}–${first + shown.length}` : "";
    byId("count").textContent = (kept.length < matches.length ? `${kept.length.toLocaleString("en")} of ${all}` : all) + range;
  }

  function card(match) {
    const tag = text => element("span", { className: "tag" }, text);
    const verdict = (who, equivalent) => equivalent !== null && tag(`${who} ${equivalent ? "" : "not "}equivalent`);
    const missing = corpus => element("section", {}, source(String(corpus), ""), element("p", { className: "soft" }, "No close match."));
    return element("article", { className: "card match", tabIndex: -1 },
      element("header", {},
        element("b", {}, `Match ${match.number}`),
        match.score !== null && element("span", { className: "soft" }, `score ${match.score.toFixed(2)}`),
        areChances && match.score !== null && match.score < 0.5 && element("span", { className: "tag weak" }, "weak match"),
        match.type && tag(readable(match.type)), verdict("labelled", match.equivalent), verdict("predicted", match.predicted)),
      element("div", { className: "sides" }, match.clauses.map(clause => side(clause, match.clauses[0])), (match.none ?? []).map(missing)));
  }

  const source = (corpus, citation) =>
    element("p", { className: "source" }, element("span", { className: "corpus" }, corpus), " ", citation);

  function side(clause, first) {
    const terms = words => (words.length ? element("b", {}, words.join(", ")) : "none");
    const callout = ({ kind, first: theirs, other }) =>
      element("li", {}, element("span", { className: "kind" }, kind), " ", terms(other), " here, ", terms(theirs), ` in ${first.corpus || "the first"}`);
    const whole = clause.pointer && element("details", {}, element("summary", {}, "Whole section"));
    if (whole) whole.dataset.pointer = clause.pointer;
    return element("section", {},
      source(clause.corpus, clause.citation),
      element("p", { className: "text" }, clause.pieces.map(([text, mark]) => (mark ? element("mark", { className: mark }, text) : text))),
      clause.callouts.length > 0 && element("ul", { className: "callouts" }, clause.callouts.map(callout)),
      whole);
  }

  // One row a clause. An apostrophe keeps a spreadsheet from running a cell or reading 12.10 as 12.1.
  function download() {
    const isRisky = text => /^\s*[=+\-@]|^[\t\r]|^[\d.,/e-]+$/i.test(text);
    const cell = value => (typeof value === "string" ? `"${isRisky(value) ? "'" : ""}${value.replaceAll('"', '""')}"` : value ?? "");
    const differences = clause => clause.callouts.map(({ kind, first, other }) => `${kind}: ${other.join(", ") || "none"} against ${first.join(", ") || "none"}`).join("; ");
    const header = ["match", "id", "score", "clause_type", "corpus", "doc", "page", "part", "section", "heading", "text", "differences"];
    const rows = kept.flatMap(match => match.clauses.map(c =>
      [match.number, match.id, match.score, match.type, c.corpus, c.doc, c.page, c.part, c.section, c.heading, textOf(c), differences(c)]));
    const sheet = new Blob(["\ufeff", ...[header, ...rows].map(row => `${row.map(cell)}\r\n`)], { type: "text/csv" });
    element("a", { href: URL.createObjectURL(sheet), download: "matches.csv" }).click();
  }

  function turnBy(step) {
    turnTo(page + step);
    byId("rows").firstChild.focus({ preventScroll: true });
    byId("matches").scrollIntoView();
  }

  const focused = () => document.activeElement.closest(".match");
  function move(sibling) {
    const target = focused() ? focused()[sibling] : byId("rows").firstChild;
    target?.focus({ preventScroll: true });
    target?.scrollIntoView();
  }

  const keys = {
    "/": () => byId("search").focus(),
    j: () => move("nextSibling"),
    k: () => move("previousSibling"),
    n: () => byId("next").click(),
    p: () => byId("previous").click(),
    o: () => focused()?.querySelectorAll("details").forEach(details => (details.open = !details.open)),
  };
  addEventListener("keydown", event => {
    const action = keys[event.key.toLowerCase()];
    if (event.key === "Enter" && event.target === byId("search")) move("nextSibling");
    else if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("[type=search], select")) return;
    else action();
    event.preventDefault();
  });

  // Paper has no "next": print all that the filters keep. The cards in view keep their open sections.
  addEventListener("beforeprint", () => {
    const inView = [...byId("rows").children];
    draw(page * PER_PAGE < MOST_PRINTED ? 0 : page * PER_PAGE, MOST_PRINTED);
    const offset = page * PER_PAGE < MOST_PRINTED ? page * PER_PAGE : 0;
    inView.forEach((old, index) => byId("rows").children[offset + index].replaceWith(old));
  });
  addEventListener("afterprint", () => turnTo(page));
  byId("filters").addEventListener("input", filter);
  byId("filters").addEventListener("submit", event => event.preventDefault());
  byId("download").addEventListener("click", download);
  byId("previous").addEventListener("click", () => turnBy(-1));
  byId("next").addEventListener("click", () => turnBy(1));
  setUpFilters();
  filter();
}
