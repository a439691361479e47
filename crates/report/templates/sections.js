"use strict";

// Text only ever enters a page as text nodes, through this function.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child || child === 0) made.append(child);
  return made;
}

const byId = id => document.getElementById(id);
const readData = id => JSON.parse(byId(id).textContent);
const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

// Offsets count code points, and JavaScript's strings count UTF-16 units.
function slicer(text) {
  const points = Array.from(text);
  return (start, end) => points.slice(start, end).join("");
}

// A <details data-pointer="section,start,end"> gets its section when it is first opened.
let sections;
addEventListener("toggle", ({ target }) => {
  if (!target.open || !target.dataset.pointer || target.children.length > 1) return;
  sections ??= readData("section-data");
  const [number, start, end] = target.dataset.pointer.split(",").map(Number);
  const { text, partial } = sections[number];
  const slice = slicer(text);
  const clause = element("mark", {}, slice(start, end));
  const box = element("div", { className: "section text", tabIndex: 0 }, slice(0, start), clause, slice(end));
  target.append(box);
  if (partial) target.append(element("p", { className: "soft" }, "Put together from extracted clauses: short sentences may be missing."));
  box.scrollTop = clause.offsetTop - 60;
}, true);
