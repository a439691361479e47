"use strict";
{
  const LONGEST_QUOTE = 110;
  const { categories, contracts } = readData("span-data");
  const lowest = contracts.flatMap(contract => contract.spans).reduce((low, span) => Math.min(low, span[3]), 1);

  function draw() {
    const { doc, text, spans } = contracts[byId("doc").selectedIndex];
    const threshold = Number(byId("threshold").value);
    const slice = slicer(text ?? "");
    const shown = spans
      .map(([category, start, end, probability, page, words]) => ({ category, start, end, probability, page, words }))
      .filter(span => span.probability >= threshold)
      .sort((a, b) => a.start - b.start);
    const isFound = category => shown.some(span => span.category === category);
    const entries = category => [element("h3", {}, category), ...shown.filter(span => span.category === category).map(span => entry(span, slice))];
    byId("doc-name").textContent = doc;
    byId("threshold-shown").value = threshold.toFixed(2);
    byId("span-count").textContent =
      `${counted(shown.length, "passage", "passages")} with a probability of ${threshold.toFixed(2)} or more. ` +
      "A program chose them: text that is not highlighted is not thereby safe, and a category that was not found may still be there." +
      (text === null ? " To see them in the contract, add the output of pdf2clauses --documents." : "");
    byId("found").replaceChildren(element("div", {}, categories.filter(isFound).flatMap(entries)));
    byId("not-found").textContent = categories.filter(category => !isFound(category)).join(" · ") || "None.";
    byId("contract").replaceChildren(element("div", {}, highlighted(slice, shown)));
    byId("contract").hidden = text === null;
    byId("reader").classList.toggle("alone", text === null || !categories.length);
  }

  function entry({ start, end, probability, page, words }, slice) {
    const quote = slice(start, Math.min(end, start + LONGEST_QUOTE)) + (end > start + LONGEST_QUOTE ? "…" : "");
    const where = `${probability.toFixed(2)}${page ? ` · PDF page ${page}` : ""} `;
    return element("p", {}, element("span", { className: "soft" }, where), words ?? element("a", { href: `#at-${start}` }, quote));
  }

  // Passages overlap, so the text is cut at every edge.
  function highlighted(slice, spans) {
    const edges = [...new Set([0, ...spans.flatMap(span => [span.start, span.end])])].sort((a, b) => a - b);
    const names = some => [...new Set(some.map(span => span.category))].join(", ");
    return edges.map((start, index) => {
      const covering = spans.filter(span => span.start <= start && start < span.end);
      const piece = slice(start, edges[index + 1]);
      if (!covering.length) return piece;
      const mark = element("mark", { id: `at-${start}`, title: names(covering), tabIndex: -1 }, piece);
      const starting = names(covering.filter(span => span.start === start));
      if (starting) mark.dataset.starts = starting;
      return mark;
    });
  }

  contracts.forEach(({ doc }) => byId("doc").append(new Option(doc)));
  byId("doc").parentElement.hidden = contracts.length < 2;
  // Below the lowest probability that it was given, the slider would promise more than it has.
  const min = Math.floor(lowest * 100) / 100;
  Object.assign(byId("threshold"), { min, value: lowest < 0.2 ? 0.5 : min });
  for (const part of [byId("threshold").parentElement, byId("span-count"), byId("found").parentElement]) part.hidden = !categories.length;
  byId("span-controls").addEventListener("input", draw);
  draw();
}
