export const $ = (id) => document.getElementById(id);

/** Build an element. Strings become text nodes, so nothing that a user wrote is ever parsed as markup. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}
