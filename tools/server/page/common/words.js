// Values, docs and answers as a designer reads them.

import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Args, Value } from "./protocol.js" */

/** Rounded, for reading at a glance. @param {number} number */
export function figure(number) {
  const size = Math.abs(number);
  if (size >= 1e12 || (size > 0 && size < 1e-3)) return number.toExponential(2).replace(/\.?0*e\+?/, "e");
  return number.toLocaleString("en", { maximumFractionDigits: size < 100 ? 3 : 1 });
}

/** @param {number} number */
export function signed(number) {
  return (number > 0 ? "+" : "−") + figure(Math.abs(number));
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Value} value @returns {string} */
export function written(value) {
  if (value === null) return "none";
  if (value === "") return '""';
  if (typeof value === "number") return figure(value);
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (typeof value !== "object") return String(value);
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return `(${fields.map(([name, field]) => `${name}=${written(field)}`).join(" ")})`;
}

/** `name=value` for each that is not `none`. @param {Args} args @returns {Child} */
export function pairs(args) {
  const given = Object.entries(args).filter(([, value]) => value !== null);
  return given.map(([name, value]) => {
    const text = written(value);
    const isSentence = typeof value === "string" && /\s/.test(value);
    const props = { class: !text.includes(" ") && "whole" };
    return [" ", h("span.pair", props, h("span.muted", {}, `${name}=`), h(isSentence ? "q" : "bdi", {}, text))];
  });
}

/** Text in which backticks mark code. @param {string} text @returns {Child} */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @param {string | undefined} text */
export function doc(text) {
  return !!text && h("p.doc", {}, prose(text));
}

/** @param {{ message: string } | undefined} error */
export function failure(error) {
  return error && h("p.failure", { role: "alert" }, prose(error.message));
}

/** @param {Value} value @returns {value is Args} */
function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A query's whole answer. @param {Value} value */
export function answerValue(value) {
  if (typeof value === "string" && value) return h("pre.value", { class: value.includes("\n") && "lines" }, value);
  const records = (Array.isArray(value) ? value : [value]).filter(isRecord);
  if (records.length > 0)
    return h(
      "ul.records",
      {},
      records.map((record) => h("li", {}, pairs(record))),
    );
  return h("p.value", {}, typeof value === "number" ? String(value) : written(value));
}

/** The same name always gets the same number. @param {string} name */
export function scatter(name) {
  return [...name].reduce((sum, letter) => Math.imul(sum ^ (letter.codePointAt(0) ?? 0), 16777619) >>> 0, 2166136261);
}

/** @param {string} name */
export function initial(name) {
  return [...name.replace(/^the /i, "")][0]?.toUpperCase() ?? "";
}
