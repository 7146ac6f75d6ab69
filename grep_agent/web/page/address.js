// An address is a view, and perhaps a place in a work: #ask?file=a.pdf&chapter=2&paragraph=7

export const VIEWS = ["ask", "find", "library", "compare"];

export function here() {
  const [name, query] = location.hash.slice(1).split("?");
  const place = Object.fromEntries(new URLSearchParams(query));
  return { view: VIEWS.includes(name) ? name : "ask", place: place.file ? place : null };
}

// Whether a link leads to the place that is open, be that shown as text or as a page.
const asText = (hash) => hash.replace(/&(as|page)=[^&]*/g, "");
export const isOpen = (hash) => asText(hash) === asText(location.hash);

// `place` is an object, or a query that the server made.
export const linkTo = (place, view = here().view) => `#${view}?${new URLSearchParams(place)}`;
