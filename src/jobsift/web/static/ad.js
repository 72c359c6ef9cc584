// Turns one record into the marked text and the list of findings.
import { element } from "./dom.js";

const HEADINGS = new Map([
  ["salary", "Salary"],
  ["experience", "Experience"],
  ["qualification", "Qualifications"],
  ["language", "Languages"],
  ["tool", "Tools"],
  ["soft", "Soft skills"],
  ["hard", "Hard skills"],
  ["benefit", "Benefits"],
]);

const spansOf = (ad) => [...(ad.skills ?? []), ...(ad.facts ?? [])].sort((a, b) => a.start - b.start);

export const titleOf = (ad) => ad.facts?.find((fact) => fact.kind === "title")?.text;

/** The marked sections, and the findings whose buttons lead to their marks. */
export function show(ad) {
  const marks = new Map();
  return { reading: reading(ad, marks), findings: findings(ad, marks) };
}

function reading(ad, marks) {
  // Records count code points; a JavaScript string counts an emoji as two.
  const characters = Array.from(ad.text ?? "");
  const slice = (start, end) => characters.slice(start, end).join("");
  const sections = ad.sections?.length ? ad.sections : [{ start: 0 }];
  const spans = spansOf(ad);
  let position = 0;
  let next = 0;
  return sections.map((section, index) => {
    const end = sections[index + 1]?.start ?? characters.length;
    const paragraph = element("p", { lang: ad.language });
    for (; spans[next]?.start < end; next++) {
      const span = spans[next];
      if (span.start < position) continue; // two methods may mark the same words
      marks.set(span, mark(span, slice(span.start, span.end)));
      paragraph.append(tidy(slice(position, span.start)), marks.get(span));
      position = span.end;
    }
    paragraph.append(tidy(slice(position, end)).trimEnd());
    position = Math.max(position, end);
    return element("section", { "data-label": section.label }, element("h3", {}, section.label), paragraph);
  });
}

/** Scraped ads often have long runs of empty lines. */
const tidy = (text) => text.replace(/\r\n?/g, "\n").replace(/\n\s*\n/g, "\n\n");

function mark(span, text) {
  const attributes = {
    "data-kind": span.kind,
    "data-tag": span.optional ? `${span.kind}, optional` : span.kind,
    class: span.optional && "optional",
    title: [nameOf(span), span.label, span.confidence && `${Math.round(span.confidence * 100)}% sure`]
      .filter(Boolean)
      .join(" · "),
  };
  return element("mark", attributes, text);
}

function findings(ad, marks) {
  const kinds = new Map([...HEADINGS.keys()].map((kind) => [kind, new Map()]));
  for (const span of spansOf(ad).filter((span) => span.kind !== "title")) {
    if (!kinds.has(span.kind)) kinds.set(span.kind, new Map());
    const groups = kinds.get(span.kind);
    const key = span.name ?? nameOf(span).toLowerCase();
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(span);
  }
  const lists = [...kinds]
    .filter(([, groups]) => groups.size)
    .map(([kind, groups]) =>
      element(
        "section",
        { "data-kind": kind },
        element("h3", {}, HEADINGS.get(kind) ?? kind, element("span", {}, ` ${groups.size}`)),
        element("ul", {}, [...groups.values()].map((spans) => element("li", {}, chip(spans, marks)))),
      ),
    );
  const note = lists.length ? "Select a finding to see it in the ad." : "No skills or benefits were found.";
  return [...lists, element("p", { class: "quiet" }, note)];
}

function chip(spans, marks) {
  const optional = spans.every((span) => span.optional);
  const level = spans.find((span) => span.kind === "language" && span.level)?.level;
  const notes = [level?.replace("-", " "), optional && "optional", spans.length > 1 && `×${spans.length}`].filter(Boolean);
  const button = element(
    "button",
    { type: "button", class: optional ? "chip optional" : "chip" },
    nameOf(spans[0]),
    notes.length > 0 && element("small", {}, ` ${notes.join(", ")}`),
  );
  const own = spans.map((span) => marks.get(span)).filter(Boolean);
  let presses = 0;
  button.addEventListener("click", () => {
    for (const other of marks.values()) other.classList.toggle("found", own.includes(other));
    own[presses++ % own.length]?.scrollIntoView({ block: "center" });
  });
  return button;
}

function nameOf(span) {
  const { min, max, currency, period, grade, min_years, max_years } = span.value ?? {};
  if (min != null || max != null) return [range(min, max), currency, period && `per ${period}`, grade].filter(Boolean).join(" ");
  if (min_years != null || max_years != null) return `${range(min_years, max_years)} ${(max_years ?? min_years) === 1 ? "year" : "years"}`;
  return span.concept ? span.name : span.text; // outside the vocabulary, the ad's own spelling reads best
}

function range(min, max) {
  const [from, to] = [min, max].map((number) => number?.toLocaleString("en"));
  if (from && to) return from === to ? from : `${from}–${to}`;
  return from ? `at least ${from}` : `up to ${to}`;
}
