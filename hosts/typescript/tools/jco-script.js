// Plays a well-formed script through jco's bindings alone, to show that the WIT needs nothing from this package.

function flatten(name, value) {
  const field = (tag, val) => ({ name, value: { tag, val } });
  if (value === null) return [field("nothing")];
  if (typeof value === "boolean") return [field("boolean", value)];
  if (typeof value === "string") return [field("text", value)];
  if (Number.isSafeInteger(value)) return [field("integer", BigInt(value))];
  if (typeof value === "number") return [field("number", value)];
  if (Array.isArray(value)) return [field("items", value.length), ...value.flatMap((item) => flatten("", item))];
  return [field("fields", Object.keys(value).length), ...fields(value)];
}

const fields = (record) => Object.entries(record ?? {}).flatMap(([name, value]) => flatten(name, value));

/** Removes the first field, with its contents, and gives its name and value. */
function take(flat) {
  const { name, value } = flat.shift();
  const contents = () => Array.from({ length: value.val }, () => take(flat));
  if (value.tag === "items") return [name, contents().map(([, item]) => item)];
  if (value.tag === "fields") return [name, Object.fromEntries(contents())];
  return [name, value.tag === "integer" ? Number(value.val) : (value.val ?? null)];
}

function record(flat) {
  const entries = [];
  while (flat.length > 0) entries.push(take(flat));
  return Object.fromEntries(entries);
}

const outcomes = (list) => ({ outcomes: list.map(({ name, args }) => ({ name, args: record(args) })) });
const answer = (flat) => ({ value: take(flat)[1] });
const place = ({ actor, key }) => [actor ?? undefined, (key ?? []).map((part) => flatten("", part)[0].value)];

function call({ game, named, packed }, line) {
  if ("send" in line) return outcomes(named.send(line.send, fields(line.args)));
  if ("preview" in line) return outcomes(named.preview(line.preview, fields(line.args)));
  if ("query" in line) return answer(named.query(line.query, fields(line.args)));
  if ("advance" in line) return outcomes(named.advance(BigInt(line.advance)));
  if ("get" in line) return answer(named.get(line.get, ...place(line)));
  if ("set" in line) return outcomes(named.set(line.set, ...place(line), flatten("", line.value)));
  if ("spawn" in line) return outcomes(named.spawn(line.spawn, line.like, fields(line.stats), line.tags ?? []));
  if ("despawn" in line) return outcomes(named.despawn(line.despawn));
  if ("tag" in line) return outcomes(named.tag(line.tag, line.actor));
  if ("untag" in line) return outcomes(named.untag(line.untag, line.actor));
  if ("actors" in line) return { value: named.actors(line.actors ?? undefined) };
  if ("digest" in line) return { value: game.digest().toString(16).padStart(16, "0") };
  if ("save" in line) return { value: Buffer.from(game.save()).toString("hex") };
  if ("run" in line) return { value: [...packed.run(Float64Array.from(line.run, (number) => number ?? NaN))] };
  if (line["drop-missing"]) return { value: game.loadDroppingMissing(Buffer.from(line.load, "hex")) };
  if ("start" in line) game.start(BigInt(line.start));
  else if ("load" in line) game.load(Buffer.from(line.load, "hex"));
  else if ("language" in line) named.query("language.choose", fields({ tag: line.language }));
  else throw new Error(`this line is not a call: ${JSON.stringify(line)}`);
  return { outcomes: [] };
}

export function playWithJco(pack, script) {
  const lines = script.split("\n").filter((line) => line.trim());
  return lines.map((line) => {
    try {
      return JSON.stringify(call(pack, JSON.parse(line)));
    } catch (error) {
      if (!error.payload) throw error;
      return JSON.stringify({ error: error.payload });
    }
  });
}
