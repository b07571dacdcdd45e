import { printPack } from "../generator/print-pack.js";
import { expectSame } from "../harness/trial.js";

const RULED_OUT = new Map([["never-true", true], ["always-true", false]]);

/** The conditions on each line of source, found by printing a copy that has numbered names in their place. */
function conditionsByLine(pack) {
  const conditions = [];
  const copy = (node, key) => {
    if (typeof node !== "object" || node === null || key === "type") return node;
    if (key === "when" || key === "rearm") return { op: "name", name: `condition-${conditions.push(node) - 1}` };
    return Array.isArray(node) ? node.map(copy) : Object.fromEntries(Object.entries(node).map(([name, part]) => [name, copy(part, name)]));
  };
  const lines = printPack(copy(pack)).split("\n");
  return lines.map((line) => [...line.matchAll(/condition-(\d+)/g)].map(([, index]) => conditions[index]));
}

export const warnings = {
  claim: "a condition never does what a never-true or always-true warning rules out",
  needs: ["never-true warnings put to the test", "always-true warnings put to the test"],
  check(trial, count) {
    const [conditions, lines] = [conditionsByLine(trial.pack), trial.source.split("\n")];
    for (const { code, line, column, message } of trial.build.warnings.filter(({ code }) => RULED_OUT.has(code))) {
      const isRearm = [...lines[line - 1]].slice(0, column).join("").includes(" rearm=");
      const condition = conditions[line - 1][Number(isRearm)];
      expectSame("warning stands on a condition", condition !== undefined, true, { line, message });
      const seen = trial.model.truths.get(condition);
      if (!seen) continue;
      expectSame(`${code} disproved`, seen.has(RULED_OUT.get(code)), false, { line, message });
      count(`${code} warnings put to the test`);
    }
  },
};
