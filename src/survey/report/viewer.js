// The report's map. It reads what report/viewer.cpp writes, and puts users' text only into text nodes and the canvas.

/**
 * @typedef {[number, number]} Place
 * @typedef {{at: Place, label: string, kind?: string, text?: string, value?: number}} Mark
 * @typedef {{name: string, width: number, height: number, metres: number, north: number, picture: string,
 *   corners: Place[], marks: Mark[]}} Flight
 * @typedef {{width: number, height: number, low: number, step: number, widthStep: number, shift: number,
 *   isNeverNegative: boolean, bytes: string, note: string, samples: Mark[]}} Packed
 * @typedef {{name: string, unit: string, low: number, high: number, logarithmic: boolean, ticks: number[],
 *   limit: number | null, worse: string, maps: Record<string, Packed>}} Target
 * @typedef {{packed: Packed, kinds: Uint8Array, layers: Record<string, Float32Array>}} Cells
 */

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {{flights: (Flight | null)[], targets: Target[], ramp: number[][], chances: number[][]}} */
const data = JSON.parse(byId("viewer-data").textContent ?? "");
/** @type {[string, string][]} */
const kinds = [["Has a value", "#cfe3ee"], ["Extrapolated", "#0072b2"], ["No image", ""], ["Not water", ""], ["Glint, foam or a boat", "#f0e442"],
  ["Shadow", "#222222"], ["Shore", "#999999"], ["Excluded", "#5d3a9b"], ["Cloud shadow", "#55606e"], ["Shallow", "#56b4e9"],
  ["Cloud", "#c8d7f0"], ["Scum or floating plants", "#7cb518"], ["Rejected by the product", "#8c510a"],
  ["Unlike any sample, and looks higher", "#d55e00"],
  ["Unlike any sample, and looks lower", "#009e73"], ["Unlike any sample", "#cc79a7"], ["Saturated or undefined", "#e69f00"]];
const withheld = "#ffb3de";
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("#viewer canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const overlay = document.createElement("canvas");
/** The cell at the centre, as shares of the flight, and how much larger it is than the whole would be. */
const view = { x: 0.5, y: 0.5, zoom: 1 };
/** @type {{flight: Flight, target: Target, cells?: Cells, picture: HTMLImageElement} | undefined} */
let shown;
let choices = 0;

const digits = (/** @type {number} */ value, count = 3) => String(Number(value.toPrecision(count)));
const rgb = (/** @type {string} */ hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)).concat(255);
const css = (/** @type {number[]} */ colour) => `rgb(${colour.slice(0, 3)})`;

/**
 * @param {number} value
 * @param {Target} target
 */
function share(value, { low, high, logarithmic }) {
  const within = Math.min(high, Math.max(low, value));
  if (!(high > low)) return 0.5;
  return logarithmic ? Math.log(within / low) / Math.log(high / low) : (within - low) / (high - low);
}

/** @param {Packed} packed */
async function unpack(packed) {
  const stream = new Blob([Uint8Array.from(atob(packed.bytes), (c) => c.charCodeAt(0))]).stream();
  const bytes = new Uint8Array(await new Response(stream.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
  const size = packed.width * packed.height;
  const count = (bytes.length - size) / 4;
  const [estimate, lower, upper, chance] = [0, 1, 2, 3].map(() => new Float32Array(size).fill(NaN));
  for (let cell = 0, at = size, code = 0, width = 0, percent = 0; cell < size; cell++) {
    if (bytes[cell] > 1) continue;
    code = (code + bytes[at] + 256 * bytes[at + count] - 128) & 65535;
    width = (width + bytes[at + 2 * count]) & 255;
    percent = (percent + bytes[at++ + 3 * count]) & 255;
    const value = (/** @type {number} */ side) =>
      Math.max(packed.isNeverNegative ? 0 : -Infinity, Math.exp(packed.low + code * packed.step + side * width * packed.widthStep) - packed.shift);
    [estimate[cell], lower[cell], upper[cell], chance[cell]] = [value(0), value(-1), value(1), percent];
  }
  return { packed, kinds: bytes.subarray(0, size), layers: { estimate, lower, upper, chance } };
}

/**
 * @param {Cells} cells
 * @param {Target} target
 * @param {string} layer
 */
function paint(cells, target, layer) {
  const image = new ImageData(cells.packed.width, cells.packed.height);
  const colours = kinds.map(([, hex], kind) => {
    if (!hex) return null;
    // Sparkle would only speckle a map of values.
    return layer === "masks" ? rgb(hex) : kind >= 11 ? rgb(withheld) : null;
  });
  const values = cells.layers[layer];
  cells.kinds.forEach((kind, cell) => {
    let colour = colours[kind];
    if (values && kind <= 1) colour = layer === "chance" ? data.chances[Math.round(0.64 * values[cell])] : data.ramp[Math.round(64 * share(values[cell], target))];
    if (colour) image.data.set(colour, 4 * cell);
  });
  Object.assign(overlay, { width: image.width, height: image.height }).getContext("2d")?.putImageData(image, 0, 0);
}

/**
 * @param {string} tag
 * @param {Partial<CSSStyleDeclaration>} style
 */
function element(tag, text = "", style = {}) {
  const made = Object.assign(document.createElement(tag), { textContent: text });
  Object.assign(made.style, style);
  return made;
}

/**
 * @param {Target} target
 * @param {string} layer
 * @param {Cells} [cells]
 */
function drawLegend(target, layer, cells) {
  const swatch = (/** @type {[string, string]} */ [text, background]) => {
    const key = element("span", ` ${text}`);
    key.prepend(Object.assign(element("span", "", { background }), { className: "swatch" }));
    return key;
  };
  const legend = byId("legend");
  if (!cells || layer === "picture") return legend.replaceChildren();
  if (layer === "masks") return legend.replaceChildren(...kinds.filter(([, hex], kind) => hex && cells.kinds.includes(kind)).map(swatch));
  const isChance = layer === "chance";
  const bar = Object.assign(element("div", "", { background: `linear-gradient(to right, ${(isChance ? data.chances : data.ramp).map(css)})` }), { className: "ramp" });
  for (const tick of isChance ? [0, 25, 50, 75, 100] : target.ticks)
    bar.append(element("span", digits(tick, 6), { left: `${isChance ? tick : 100 * share(tick, target)}%` }));
  legend.replaceChildren(element("b", isChance ? `Chance of ${target.worse} ${target.limit} ${target.unit}, %` : `${target.name} ${target.unit}`), bar,
    swatch(["Unlike any sample, or scum", withheld]));
}

/** Screen pixels for each cell, and where the flight's corner is. */
function frame(/** @type {Flight} */ flight) {
  const scale = view.zoom * Math.min(canvas.clientWidth / flight.width, canvas.clientHeight / flight.height);
  return { scale, left: canvas.clientWidth / 2 - scale * view.x * flight.width, top: canvas.clientHeight / 2 - scale * view.y * flight.height };
}

function marks() {
  const wanted = (/** @type {Mark} */ mark) => byId(`show-${mark.kind ?? "sample"}`).checked;
  return [...(shown?.cells?.packed.samples ?? []), ...(shown?.flight.marks ?? [])].filter(wanted);
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
function write(text, x, y) {
  Object.assign(pen, { strokeStyle: "#fff", fillStyle: "#1d262b", lineWidth: 3, lineJoin: "round", font: "600 12px system-ui, sans-serif" });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/**
 * @param {string} path
 * @param {string} fill
 */
function stamp(path, fill, x = 0, y = 0, degrees = 0) {
  pen.save();
  pen.translate(x, y);
  pen.rotate((degrees * Math.PI) / 180);
  for (const [strokeStyle, lineWidth] of [["#1d262b", 4], ["#fff", 2]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke(new Path2D(path));
  Object.assign(pen, { fillStyle: fill }).fill(new Path2D(path));
  pen.restore();
}

function draw() {
  if (!shown) return;
  const { flight, target, cells, picture } = shown;
  Object.assign(canvas, { width: canvas.clientWidth * devicePixelRatio, height: canvas.clientHeight * devicePixelRatio });
  canvas.style.touchAction = view.zoom > 1 ? "none" : "pan-y";
  pen.scale(devicePixelRatio, devicePixelRatio);
  const { scale, left, top } = frame(flight);
  pen.drawImage(picture, left, top, scale * flight.width, scale * flight.height);
  pen.imageSmoothingEnabled = scale < 2;
  if (cells && byId("layer").value !== "picture") pen.drawImage(overlay, left, top, scale * flight.width, scale * flight.height);
  for (const { at, kind, label, value } of marks()) {
    const [x, y] = [left + scale * at[0], top + scale * at[1]];
    if (value !== undefined) stamp("M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", css(data.ramp[Math.round(64 * share(value, target))]), x, y);
    else stamp(kind === "spot" ? "M0-6l6 10h-12z" : "M-3-3h6v6h-6z", kind === "spot" ? "#d55e00" : "#1d262b", x, y);
    if (kind) write(label, x + 9, y + 4);
  }
  const longest = (120 * flight.metres) / scale;
  const metres = [5, 2, 1].map((digit) => digit * 10 ** Math.floor(Math.log10(longest))).find((length) => length <= longest) ?? longest;
  stamp(`M0 0h${(metres / flight.metres) * scale}v3H0z`, "#1d262b", 14, canvas.clientHeight - 14);
  write(metres >= 1000 ? `${digits(metres / 1000)} km` : `${digits(metres)} m`, 14, canvas.clientHeight - 21);
  stamp("M0-10l6 18l-6-4l-6 4z", "#1d262b", canvas.clientWidth - 22, 22, flight.north);
  write("N", canvas.clientWidth - 27, 48);
}

async function choose() {
  const turn = ++choices;
  const flight = /** @type {Flight} */ (data.flights[Number(byId("flight").value)]);
  const target = data.targets[Number(byId("parameter").value)];
  const chance = /** @type {HTMLOptionElement} */ (byId("layer").querySelector("[value=chance]"));
  chance.disabled = target.limit === null;
  if (chance.disabled && chance.selected) byId("layer").value = "estimate";
  const packed = target.maps[byId("flight").value];
  const picture = Object.assign(new Image(), { src: flight.picture });
  const [cells] = await Promise.all([packed && unpack(packed), picture.decode()]);
  if (turn !== choices) return;
  shown = { flight, target, cells, picture };
  if (cells) paint(cells, target, byId("layer").value);
  drawLegend(target, byId("layer").value, cells);
  byId("map-note").textContent = packed?.note ?? `${target.name} is not mapped on this flight. Its section below says why.`;
  byId("readout").textContent = "Point at the map, or tap it, to read a value.";
  canvas.style.aspectRatio = `${flight.width} / ${flight.height}`;
  draw();
}

/** @param {PointerEvent} event */
function read({ offsetX, offsetY }) {
  if (!shown) return;
  const { flight, target, cells } = shown;
  const { scale, left, top } = frame(flight);
  const [x, y] = [(offsetX - left) / scale / flight.width, (offsetY - top) / scale / flight.height];
  if (!(x >= 0 && x < 1 && y >= 0 && y < 1)) return;
  const parts = [];
  if (cells) {
    const cell = Math.floor(y * cells.packed.height) * cells.packed.width + Math.floor(x * cells.packed.width);
    const { estimate, lower, upper, chance } = cells.layers;
    if (cells.kinds[cell] <= 1) parts.push(`${target.name} ${digits(estimate[cell])} ${target.unit} (90%: ${digits(lower[cell], 2)} to ${digits(upper[cell], 2)})`);
    if (cells.kinds[cell] <= 1 && target.limit !== null) parts.push(`${Math.min(99, Math.max(1, chance[cell]))}% chance of ${target.worse} ${target.limit}`);
    if (cells.kinds[cell] > 0) parts.push(kinds[cells.kinds[cell]][0]);
  }
  const mark = marks().findLast(({ at }) => Math.hypot(left + scale * at[0] - offsetX, top + scale * at[1] - offsetY) < 9);
  if (mark) parts.push(`${mark.label}: ${mark.text ?? `measured ${digits(mark.value ?? 0)}`}`);
  const [a, b, c, d] = flight.corners;
  const degrees = [1, 0].map((i) => ((1 - y) * (a[i] + x * (b[i] - a[i])) + y * (c[i] + x * (d[i] - c[i]))).toFixed(5));
  byId("readout").textContent = [...parts, degrees.join(", ")].join(" · ");
}

/** Zooms about a point on the canvas, and then moves by some pixels. */
function move(/** @type {number} */ factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2, across = 0, down = 0) {
  if (!shown) return;
  const before = frame(shown.flight).scale;
  view.zoom = Math.min(64, Math.max(1, view.zoom * factor));
  const after = frame(shown.flight).scale;
  const within = (/** @type {number} */ centre) => (view.zoom > 1 ? Math.min(1, Math.max(0, centre)) : 0.5);
  view.x = within(view.x + ((x - canvas.clientWidth / 2) * (1 / before - 1 / after) - across / after) / shown.flight.width);
  view.y = within(view.y + ((y - canvas.clientHeight / 2) * (1 / before - 1 / after) - down / after) / shown.flight.height);
  draw();
}

/** @type {Map<number, Place>} */
const fingers = new Map();
canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
  read(event);
});
canvas.addEventListener("pointermove", (event) => {
  const last = fingers.get(event.pointerId);
  if (!last) return read(event);
  const { offsetX: x, offsetY: y } = event;
  const other = [...fingers.values()].find((place) => place !== last);
  fingers.set(event.pointerId, [x, y]);
  if (other) move(Math.hypot(x - other[0], y - other[1]) / (Math.hypot(last[0] - other[0], last[1] - other[1]) || 1), ...other);
  else move(1, x, y, x - last[0], y - last[1]);
});
for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) canvas.addEventListener(name, (event) => fingers.delete(event.pointerId));
canvas.addEventListener("wheel", (event) => {
  // Until the map is clicked, the wheel scrolls the page.
  if (document.activeElement !== canvas && !event.ctrlKey) return;
  event.preventDefault();
  move(event.deltaY < 0 ? 1.25 : 0.8, event.offsetX, event.offsetY);
}, { passive: false });
byId("zoom-in").addEventListener("click", () => move(2));
byId("zoom-out").addEventListener("click", () => move(0.5));
byId("viewer").addEventListener("change", choose);
addEventListener("resize", draw);

byId("flight").append(...data.flights.flatMap((flight, index) => (flight ? [new Option(flight.name, String(index), true, true)] : [])));
byId("parameter").append(...data.targets.map((target, index) => new Option(target.name, String(index))));
byId("parameter").value = String(Math.max(0, data.targets.findIndex((target) => target.maps[byId("flight").value])));
byId("viewer").hidden = false;
choose();
