// Finds the sections of an envelope, and a map among their lines. Whatever is neither stays plain text.

/** @typedef {{ title: string, lines: string[], isOld?: boolean }} Section */

/**
 * @typedef {object} Grid
 * @property {{ y: number, glyphs: string[] }[]} rows
 * @property {number | undefined} left The first column's x, if the text gives it.
 * @property {Map<string, string>} legend
 * @property {string[]} notes The section's other lines.
 */

const HEADING = /^(?:## (.+)|(\p{Lu}{2}[\p{Lu} ]*))$/u;
const ROW = /^\s*(-?\d+)((?: \S){3,})\s*$/u;
const LEGEND = /^Legend: /;

/** @param {string} envelope */
export function sections(envelope) {
  /** @type {Section[]} */
  const found = [{ title: "", lines: [] }];
  for (const line of envelope.split("\n")) {
    const [, marked, capitals] = HEADING.exec(line) ?? [];
    const title = marked ?? capitals;
    if (title) found.push({ title, lines: [] });
    else if (line.trim()) found.at(-1)?.lines.push(line);
  }
  return found.filter(({ title, lines }) => title || lines.length > 0);
}

/** @param {Section} section @returns {Grid | undefined} */
export function grid({ lines }) {
  const rows = lines.flatMap((line) => {
    const [, y, glyphs] = ROW.exec(line) ?? [];
    return glyphs ? [{ y: Number(y), glyphs: glyphs.trim().split(" ") }] : [];
  });
  if (rows.length < 3 || rows.some(({ glyphs }) => glyphs.length !== rows[0]?.glyphs.length)) return undefined;
  const notes = lines.filter((line) => !ROW.test(line) && !LEGEND.test(line));
  const left = /\bx runs from (-?\d+)/.exec(notes.join(" "))?.[1];
  const entries = (lines.find((line) => LEGEND.test(line)) ?? "").matchAll(/ (\S)=(.+?)(?= \S=|$)/gu);
  const legend = new Map([...entries].map(([, glyph = "", meaning = ""]) => [glyph, meaning]));
  return { rows, left: left === undefined ? undefined : Number(left), legend, notes };
}
