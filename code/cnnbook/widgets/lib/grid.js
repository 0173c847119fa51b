// A tensor drawn as crisp pixels, which a reader can point at or paint on by mouse, finger or key.
import { element, format, setChildCount, write } from "./controls.js";
import { PALETTES, toImageData } from "./palettes.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * Options: `label` (its name, and its caption unless `caption` says otherwise), `palette`, `bar`
 * (show a colour bar), `lines` (between pixels), `onPoint(row, column)`, and
 * `onPaint(cells, erasing)`, where `cells` is a list of [row, column].
 */
export function pixelGrid({ label, caption = label, palette = "grey", bar, lines, onPoint, onPaint }) {
  const canvas = element("canvas");
  const boxes = element("div", { class: lines ? "cw-boxes cw-lines" : "cw-boxes" });
  const cursor = element("div", { class: "cw-box cw-cursor" });
  const title = element("div", { class: "cw-caption" }, caption);
  const [low, high] = [element("span"), element("span")];
  const ramp = element("i", { style: `background: ${PALETTES[palette].gradient}` });
  const active = Boolean(onPoint || onPaint);
  const keys = onPaint ? "Arrow keys move, Space draws, Delete erases." : "Arrow keys move.";
  const attributes = {
    class: onPaint ? "cw-pixels cw-paintable" : "cw-pixels",
    "data-grid": label,
    role: active ? "application" : "img",
    tabindex: active && 0,
    "aria-label": active ? `${label}. ${keys}` : label,
  };
  const surface = element("div", attributes, canvas, boxes, active && cursor);
  let position = null;

  const inside = ([row, column]) => [
    Math.min(canvas.height - 1, Math.max(0, row)),
    Math.min(canvas.width - 1, Math.max(0, column)),
  ];
  function place(box, { row, column, rows = 1, columns = rows }) {
    box.style.top = `${(100 * row) / canvas.height}%`;
    box.style.left = `${(100 * column) / canvas.width}%`;
    box.style.height = `${(100 * rows) / canvas.height}%`;
    box.style.width = `${(100 * columns) / canvas.width}%`;
    return box;
  }
  function moveTo(cell) {
    position = inside(cell);
    place(cursor, { row: position[0], column: position[1] });
  }
  function onPointer(event) {
    const frame = canvas.getBoundingClientRect();
    const from = event.type === "pointerdown" ? null : position;
    moveTo([
      Math.floor(((event.clientY - frame.top) / frame.height) * canvas.height),
      Math.floor(((event.clientX - frame.left) / frame.width) * canvas.width),
    ]);
    if (onPaint && event.type === "pointerdown") surface.setPointerCapture(event.pointerId);
    if (onPaint && surface.hasPointerCapture(event.pointerId)) {
      onPaint(cellsBetween(from ?? position, position), event.shiftKey);
    } else onPoint?.(...position);
  }
  function onKey(event) {
    const step = ARROWS[event.key];
    const erasing = event.key === "Delete" || event.key === "Backspace";
    if (!step && !(onPaint && (erasing || event.key === " "))) return;
    event.preventDefault();
    event.stopPropagation(); // the page turns to the next chapter on an arrow key
    if (step) moveTo([position[0] + step[0], position[1] + step[1]]);
    if (onPaint && (!step || event.shiftKey)) onPaint([position], erasing);
    else onPoint?.(...position);
  }
  if (active) {
    surface.addEventListener("pointerdown", onPointer);
    surface.addEventListener("pointermove", onPointer);
    surface.addEventListener("keydown", onKey);
  }

  return {
    element: element("div", { class: "cw-grid" }, title, surface, bar && element("div", { class: "cw-bar" }, low, ramp, high)),

    /** Draw an H x W, 1 x H x W or 3 x H x W tensor, with `limit` at the top of the palette. */
    show(tensor, limit = 1) {
      const image = toImageData(tensor, PALETTES[palette], limit || 1);
      if (canvas.width !== image.width || canvas.height !== image.height || !position) {
        [canvas.width, canvas.height] = [image.width, image.height];
        surface.style.setProperty("--rows", image.height);
        surface.style.setProperty("--columns", image.width);
        moveTo(position ?? [image.height >> 1, image.width >> 1]);
      }
      canvas.getContext("2d").putImageData(image, 0, 0);
      surface.tensor = tensor;
      write(low, PALETTES[palette].signed ? format(-(limit || 1)) : "0");
      write(high, format(limit || 1));
    },

    /** Replace the boxes: each is {row, column, rows, columns, kind}, where `kind` is a class. */
    outline(list) {
      setChildCount(boxes, list.length, "div");
      list.forEach((box, i) => (place(boxes.children[i], box).className = `cw-box ${box.kind ?? ""}`));
    },

    /** Move the keyboard's cursor without calling back. */
    pointAt: (row, column) => moveTo([row, column]),

    setCaption: (text) => write(title, text),
  };
}

/** A quick stroke reports few positions, so fill in the cells between them. */
function cellsBetween(from, to) {
  const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]), 1);
  return Array.from({ length: steps + 1 }, (_, step) =>
    from.map((start, axis) => Math.round(start + ((to[axis] - start) * step) / steps)),
  );
}
