// Show _italics_ and note marks[^1] as print would, and keep a link's address small. No text is lost.

import { el } from "./dom.js";

const ITALICS = /(?<![\p{L}\p{N}_/.])(_)([^_\s](?:[^_\n]{0,400}[^_\s])?)(_)(?![\p{L}\p{N}_(])/dgu;
const NOTES = /(\[\^)([\w,*†‡-]{1,12})(\])/dgu;
const ADDRESSES = /(?<=\()(https?:\/\/[^\s()]+)(?=\))/dgu;
const SIGN = "span.sign";

// `pieces` are plain and highlighted text by turns.
export function typeset(pieces, { notes = false } = {}) {
  const text = pieces.join("");
  const styled = [
    ...spans(text, ITALICS, [SIGN, "em", SIGN]),
    ...spans(text, ADDRESSES, ["span.address"]),
    ...(notes ? spans(text, NOTES, [SIGN, "sup", SIGN]) : []),
  ];
  styled.sort((a, b) => a.start - b.start);
  let done = 0;
  return pieces.map((piece, n) => {
    const stop = done + piece.length;
    const nodes = [];
    for (const { start, end, tag } of styled) {
      if (end <= done || start >= stop || done === stop) continue;
      const from = Math.max(start, done);
      const properties = tag === "span.address" ? { title: text.slice(start, end) } : {};
      nodes.push(text.slice(done, from), el(tag, properties, text.slice(from, (done = Math.min(end, stop)))));
    }
    nodes.push(text.slice(done, stop));
    done = stop;
    return n % 2 ? el("mark", {}, nodes) : nodes;
  });
}

const spans = (text, pattern, tags) =>
  [...text.matchAll(pattern)].flatMap(({ indices }) =>
    indices.slice(1).map(([start, end], n) => ({ start, end, tag: tags[n] })),
  );
