// Sends what the user pastes or drops to the API, and shows what comes back.
import { show, titleOf } from "./ad.js";
import { $, element } from "./dom.js";

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
const languageName = (code) => (/^[a-z]{2,3}$/.test(code) ? LANGUAGES.of(code) : code);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

let shown; // the request on display and its ads; a download repeats the request in another format
let latest; // the request sent last, so that a slow answer never replaces a newer one
let file;

async function post({ path, query, body }, more = {}) {
  const given = Object.entries({ ...query, ...more }).filter(([, value]) => value);
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { method: "POST", body }).catch(() => {
    throw new Error(
      body instanceof File
        ? "The file could not be sent. Open it again if it has changed, and check that jobsift serve is running."
        : "The server does not answer. Is jobsift serve still running?",
    );
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `The server answered with status ${response.status}.`);
}

function analyseText() {
  if (file && !$("text").value.trim()) return analyseFile(file);
  $("file-options").hidden = true;
  file = undefined;
  // Half an emoji, as a cut-off copy leaves it, is not valid in JSON.
  const ad = { text: $("text").value.replace(/\p{Surrogate}/gu, "\ufffd"), language: $("language").value || null };
  return analyse({ path: "analyze/batch", body: JSON.stringify({ ads: [ad] }), name: "ad" });
}

function analyseFile(chosen) {
  if (!chosen) return;
  if (chosen !== file) {
    $("column").value = $("encoding").value = "";
    $("file-options").open = false;
  }
  file = chosen;
  $("file-name").textContent = file.name;
  $("file-options").hidden = false;
  const query = {
    name: file.name,
    text: $("column").value.trim(),
    encoding: $("encoding").value.trim(),
    language: $("language").value,
  };
  return analyse({ path: "analyze/file", query, body: file, name: file.name.replace(/\.[^.]*$/, "") });
}

async function analyse(request) {
  latest = request;
  report("Analysing…");
  $("result").ariaBusy = "true";
  try {
    const { ads, notes } = await (await post(request)).json();
    if (request !== latest) return;
    if (!file && ads[0].error) throw new Error(ads[0].error);
    shown = { request, ads };
    const failed = ads.filter((ad) => ad.error).length;
    const outcome = `${count(ads.length - failed, "ad")} analysed${failed ? `, ${failed} not` : ""}.`;
    report([outcome, ...notes].join(" "));
    list(ads);
  } catch (error) {
    if (request !== latest) return;
    $("result").hidden = true;
    $("file-options").open = true;
    report("", error.message);
  }
}

function report(status, error = "") {
  $("status").textContent = status;
  $("error").textContent = error && `Error: ${error}`;
  if (error) $("error").scrollIntoView({ block: "nearest" });
}

function list(ads) {
  const caption = (ad) => (ad.error ? `not analysed (${ad.id})` : (titleOf(ad) ?? ad.text.trim().slice(0, 60)));
  $("chosen").replaceChildren(...ads.map((ad, index) => new Option(`${index + 1} of ${ads.length}: ${caption(ad)}`)));
  $("pager").hidden = ads.length === 1;
  $("download").textContent = ads.length === 1 ? "Download" : `Download all ${ads.length.toLocaleString("en")}`;
  $("result").hidden = false;
  $("result").ariaBusy = "false";
  open(Math.max(0, ads.findIndex((ad) => !ad.error)));
  $("title").focus({ preventScroll: true });
  $("status").scrollIntoView();
}

function open(index) {
  const ad = shown.ads.at(index % shown.ads.length);
  const { reading, findings } = show(ad);
  $("chosen").selectedIndex = shown.ads.indexOf(ad);
  $("title").textContent = titleOf(ad) ?? "Job ad";
  $("about").textContent = [
    ad.language && languageName(ad.language),
    ad.skills && count(ad.skills.length, "skill mention"),
    ad.occupation && `occupation: ${ad.occupation.label}`,
    ad.id && `id ${ad.id}`,
    `model ${ad.model}`,
  ].filter(Boolean).join(" · ");
  $("ad-error").textContent = ad.error ? `Not analysed: ${ad.error}` : "";
  $("reading").replaceChildren(...reading);
  $("reading").hidden = !ad.text;
  $("findings").replaceChildren(...findings);
  $("findings").hidden = Boolean(ad.error);
  $("curves").hidden = !ad.sections?.length;
  $("figure").replaceChildren();
  if (ad.sections?.length) draw(ad).catch((error) => report("", error.message));
}

async function draw(ad) {
  const body = JSON.stringify({ text: ad.text, language: ad.language });
  const figure = await (await post({ path: "curves", body })).text();
  if (shown.ads[$("chosen").selectedIndex] !== ad) return;
  $("figure").replaceChildren(new DOMParser().parseFromString(figure, "image/svg+xml").documentElement);
}

async function download({ format, rows }) {
  const { request } = shown;
  const href = URL.createObjectURL(await (await post(request, { format, rows })).blob());
  element("a", { href, download: `${request.name}-${rows === "skill" ? "skills" : "results"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  analyseText();
});
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) analyseText();
});
$("file-options").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  analyseFile(file);
});
$("choose").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  analyseFile($("file").files[0]);
  $("file").value = ""; // so that the same file can be chosen again
});
$("reread").addEventListener("click", () => analyseFile(file));
$("chosen").addEventListener("change", () => open($("chosen").selectedIndex));
$("previous").addEventListener("click", () => open($("chosen").selectedIndex - 1));
$("next").addEventListener("click", () => open($("chosen").selectedIndex + 1));

for (const button of document.querySelectorAll("[data-format]")) {
  button.addEventListener("click", () => download(button.dataset).catch((error) => report("", error.message)));
}
for (const button of document.querySelectorAll("[data-example]")) {
  button.addEventListener("click", async () => {
    $("text").value = await (await fetch(`static/example-${button.dataset.example}.txt`)).text();
    analyseText();
  });
}

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    const { files } = event.dataTransfer;
    if (files.length > 1) report("", "Drop one file at a time. For many files, use the command jobsift analyze.");
    else analyseFile(files[0]);
  });
}

const { languages } = await (await fetch("health")).json();
$("language").append(...languages.map((code) => new Option(languageName(code), code)));
