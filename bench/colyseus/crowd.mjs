// The "crowd" workload on @colyseus/schema, without sockets. Prints one JSON line.
// ./dev bench colyseus [--variant A|B] [--actors N] [--clients 100] [--ticks 300] [--warmup 90] [--pos q16|f32]
//   A: 1,000 actors, all relevant to all.  B: 10,000 actors, 100 m radius (StateView).
//   q16: t.quantized, 16 bits, 1.53 cm steps (it has no 17-bit type).  f32: float32, meets 1 cm.
// Timed (process CPU, GC included): setters + relevancy + encoding. Not timed: simulation, decoding.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { schema, t, Encoder, Decoder, StateView } from "@colyseus/schema";

const defaults = { variant: "A", actors: "0", clients: "100", ticks: "300", warmup: "90", pos: "q16" };
const options = Object.fromEntries(Object.entries(defaults).map(([k, v]) => [k, { type: "string", default: v }]));
options.json = { type: "boolean" };  // As the other benchmarks take it. The output is always JSON.
const refuse = (reason) => { console.error(`colyseus: ${reason.split("\n")[0]}`); process.exit(2); };
let opt;
try { opt = parseArgs({ options }).values; } catch (error) { refuse(error.message); }
const interest = opt.variant === "B";
const N = +opt.actors || (interest ? 10000 : 1000), C = +opt.clients, TICKS = +opt.ticks, WARMUP = +opt.warmup;
if (!["A", "B"].includes(opt.variant) || !["q16", "f32"].includes(opt.pos) || !(C >= 1 && C * 5 <= N && TICKS >= 1 && WARMUP >= 1))
  refuse("need variant A|B, pos q16|f32, 1 <= clients <= actors/5, ticks >= 1, warmup >= 1");
const WORLD = 1000, RADIUS = 100, TAU = 2 * Math.PI;

// Simulation. Every 5th actor moves on level ground; client c follows actor 5c.
let seed = 0x9e3779b9;
const next = () => { seed ^= seed << 13; seed ^= seed >>> 17; seed ^= seed << 5; return seed >>> 0; };
const unit = () => next() / 2 ** 32;
const [X, Y, Z, H, TURN] = Array.from({ length: 5 }, () => new Float64Array(N));
const HP = new Uint8Array(N).fill(100), hurt = new Int32Array(Math.floor(N / 100));
for (let i = 0; i < N; i++) {
  X[i] = unit() * WORLD; Y[i] = unit() * WORLD; Z[i] = unit() * 10; H[i] = unit() * TAU; TURN[i] = (unit() - 0.5) / 30;
}
function step() {
  for (let i = 0; i < N; i += 5) {
    H[i] += TURN[i];
    const x = X[i] + Math.cos(H[i]) / 6, y = Y[i] + Math.sin(H[i]) / 6;
    if (x < 0 || x >= WORLD || y < 0 || y >= WORLD) H[i] += Math.PI; else { X[i] = x; Y[i] = y; }
    if (H[i] >= TAU) H[i] -= TAU; else if (H[i] < 0) H[i] += TAU;
  }
  for (let k = 0; k < hurt.length; k++) { const i = hurt[k] = next() % N; HP[i] += 1 + next() % 20; }
}

// Replicated state.
const coord = (max) => opt.pos === "q16" ? t.quantized({ min: 0, max, bits: 16 }) : t.float32();
const Actor = schema({
  x: coord(WORLD), y: coord(WORLD), z: coord(100), yaw: t.angle({ bits: 8 }), health: t.uint8(), team: t.uint8(),
}, "Actor");
const State = schema({ actors: interest ? t.map(Actor).view() : t.map(Actor) }, "State");
Encoder.BUFFER_SIZE = 4 << 20;
const state = new State(), encoder = new Encoder(state), actors = [];
for (let i = 0; i < N; i++) {
  actors.push(new Actor().assign({ x: X[i], y: Y[i], z: Z[i], yaw: H[i], health: HP[i], team: i & 3 }));
  state.actors.set(String(i), actors[i]);
}
function apply() {
  for (let i = 0; i < N; i += 5) { const a = actors[i]; a.x = X[i]; a.y = Y[i]; a.yaw = H[i]; }
  for (const i of hurt) actors[i].health = HP[i];
}

// Relevancy. Colyseus has none of its own: a 25 m grid, exact radius, every tick.
const CELL = 25, G = WORLD / CELL, cell = (v) => Math.min(G - 1, Math.max(0, (v / CELL) | 0));
const start = new Int32Array(G * G + 2), sorted = new Int32Array(N), cellOf = new Int32Array(N);
const clients = !interest ? [] : Array.from({ length: C }, () => (
  { view: new StateView(), seen: new Int32Array(N).fill(-1), list: new Int32Array(N), count: 0 }));
let spare = new Int32Array(N);
function relevancy(tick) {
  start.fill(0);
  for (let i = 0; i < N; i++) start[(cellOf[i] = cell(Y[i]) * G + cell(X[i])) + 2]++;
  for (let k = 2; k < start.length; k++) start[k] += start[k - 1];
  for (let i = 0; i < N; i++) sorted[start[cellOf[i] + 1]++] = i;
  for (let c = 0; c < C; c++) {
    const client = clients[c], { view, seen, list } = client, x = X[5 * c], y = Y[5 * c], fresh = spare;
    const x0 = cell(x - RADIUS), x1 = cell(x + RADIUS);
    let count = 0;
    for (let row = cell(y - RADIUS), last = cell(y + RADIUS); row <= last; row++)
      for (let k = start[row * G + x0], end = start[row * G + x1 + 1]; k < end; k++) {
        const i = sorted[k], dx = X[i] - x, dy = Y[i] - y;
        if (dx * dx + dy * dy > RADIUS * RADIUS) continue;
        if (seen[i] !== tick - 1) view.add(actors[i]);
        seen[i] = tick; fresh[count++] = i;
      }
    for (let k = 0; k < client.count; k++) if (seen[list[k]] !== tick) view.remove(actors[list[k]]);
    spare = list; client.list = fresh; client.count = count;
  }
}

// Encoding. In A one buffer serves every client, as in a Colyseus room.
let bytes = 0, first;
function encode() {
  const it = { offset: 0 };
  first = encoder.encode(it);
  if (interest) {
    const shared = it.offset;
    for (let c = 0; c < C; c++) {
      const out = encoder.encodeView(clients[c].view, shared, it);
      bytes += out.length;
      if (c === 0) first = out;
    }
  } else bytes += first.length * C;
  encoder.discardChanges();
}

const cpu = () => { const u = process.cpuUsage(); return (u.user + u.system) / 1000; };
const stream = [encoder.encodeAll().slice()], perTick = [], phase = [0, 0, 0], changed = new Int32Array(N);
encoder.discardChanges();
let updates = 0, relevant = 0;
for (let tick = 1; tick <= WARMUP + TICKS; tick++) {
  step();
  if (tick === WARMUP + 1) bytes = 0;
  const t0 = cpu(); apply();
  const t1 = cpu(); if (interest) relevancy(tick);
  const t2 = cpu(); encode();
  const t3 = cpu();
  stream.push(first.slice());
  if (tick <= WARMUP) continue;
  perTick.push(t3 - t0); phase[0] += t1 - t0; phase[1] += t2 - t1; phase[2] += t3 - t2;
  for (const i of hurt) changed[i] = tick;
  const dirty = (i) => i % 5 === 0 || changed[i] === tick;
  if (interest) for (const { list, count } of clients) { relevant += count; for (let k = 0; k < count; k++) updates += dirty(list[k]); }
  else { relevant += N * C; for (let i = 0; i < N; i++) updates += dirty(i) * C; }
}
const rssMb = process.resourceUsage().maxRSS / 1024;

// Check: replay client 0's stream and compare with the simulation.
const replica = new State(), decoder = new Decoder(replica);
for (const patch of stream) if (patch.length) decoder.decode(patch);
const want = [...actors.keys()].filter((i) => !interest || (X[i] - X[0]) ** 2 + (Y[i] - Y[0]) ** 2 <= RADIUS ** 2);
const verified = replica.actors.size === want.length && want.every((i) => {
  const a = replica.actors.get(String(i));
  return a && Math.max(Math.abs(a.x - X[i]), Math.abs(a.y - Y[i]), Math.abs(a.z - Z[i])) < 0.01
    && Math.cos(a.yaw - H[i]) > Math.cos(TAU / 256) && a.health === HP[i] && a.team === (i & 3);
});

let checksum = 0;
for (let i = 0; i < N; i++) checksum += Math.round(X[i] * 100) + Math.round(Y[i] * 100) + HP[i];
const round = (v) => +v.toFixed(4);
perTick.sort((a, b) => a - b);
console.log(JSON.stringify({
  peer: "@colyseus/schema", node: process.version,
  version: JSON.parse(readFileSync(join(dirname(process.argv[1]), "node_modules/@colyseus/schema/package.json"))).version,
  variant: opt.variant, pos: opt.pos, actors: N, clients: C, ticks: TICKS,
  cpu_ms: round((phase[0] + phase[1] + phase[2]) / TICKS), p50_ms: round(perTick[TICKS >> 1]), p99_ms: round(perTick[Math.floor(TICKS * 0.99)]),
  apply_ms: round(phase[0] / TICKS), relevancy_ms: round(phase[1] / TICKS), encode_ms: round(phase[2] / TICKS),
  bytes_client_tick: round(bytes / C / TICKS), bytes_update: round(bytes / updates),
  updates_client_tick: round(updates / C / TICKS), relevant_client: round(relevant / C / TICKS),
  rss_mb: round(rssMb), checksum, verified,
}));
if (!verified) process.exitCode = 1;
