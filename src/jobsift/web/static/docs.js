// Shows the OpenAPI document. FastAPI's own viewers load their code from other hosts.
import { $, element } from "./dom.js";

const api = await (await fetch("openapi.json")).json();

/** Text in which `backticks` mark code. */
const prose = (text = "") => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
const table = (rows) => element("dl", {}, rows.flatMap(([name, ...rest]) => [element("dt", {}, name), element("dd", {}, ...rest)]));

function typeOf(schema = {}) {
  const name = schema.$ref?.split("/").pop();
  if (name) return [element("a", { href: `#${name}` }, name)];
  if (schema.anyOf) return schema.anyOf.flatMap((option, index) => [index ? " or " : "", ...typeOf(option)]);
  if (schema.items) return ["list of ", ...typeOf(schema.items)];
  return [schema.enum?.join(" | ") ?? schema.format ?? schema.type];
}

function field(name, schema, required, description = schema.description) {
  const type = element("span", { class: "quiet" }, typeOf(schema), required && ", required");
  return [element("code", {}, name), type, description && element("div", {}, prose(description))];
}

function trial(method, path, example) {
  const body = example && element("textarea", { rows: 6, spellcheck: "false", "aria-label": "Request body" }, JSON.stringify(example, null, 2));
  const button = element("button", { class: "primary" }, "Send");
  const answer = element("pre", { tabindex: "0", role: "status", hidden: "hidden" });
  button.addEventListener("click", async () => {
    const response = await fetch(`.${path}`, { method, body: body?.value });
    const json = response.headers.get("content-type") === "application/json";
    answer.textContent = `${response.status}\n${json ? JSON.stringify(await response.json(), null, 2) : await response.text()}`;
    answer.hidden = false;
  });
  return element("details", {}, element("summary", {}, "Try it"), body, button, answer);
}

function operation(method, path, { summary, description, parameters = [], requestBody, responses }) {
  const [body] = Object.values(requestBody?.content ?? {});
  const answers = Object.entries(responses).map(([status, response]) => [
    status,
    element("span", { class: "quiet" }, Object.entries(response.content).map(([media, { schema }]) => schema?.$ref ? typeOf(schema) : media).flat()),
    element("div", {}, prose(response.description)),
  ]);
  return element(
    "section",
    { class: "card" },
    element("h3", {}, `${method} ${path}`),
    element("p", {}, prose(description ?? summary)),
    table([
      ...parameters.map((parameter) => field(`?${parameter.name}=`, parameter.schema, parameter.required)),
      ...(body ? [["body", element("span", { class: "quiet" }, typeOf(body.schema))]] : []),
      ...answers,
    ]),
    (!body || body.example) && trial(method, path, body?.example),
  );
}

function shape([name, { description, properties, required = [] }]) {
  const fields = Object.entries(properties).map(([key, schema]) => field(key, schema, required.includes(key)));
  return element("section", { class: "card", id: name }, element("h3", {}, name), element("p", {}, prose(description)), table(fields));
}

$("reference").append(
  element("p", {}, prose(api.info.description)),
  element("h2", {}, "Requests"),
  ...Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, details]) => operation(method.toUpperCase(), path, details)),
  ),
  element("h2", {}, "Objects"),
  ...Object.entries(api.components.schemas).map(shape),
);
