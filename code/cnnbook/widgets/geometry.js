import { columns, element, format, slider } from "./lib/controls.js";
import { outputSize } from "./lib/forward.js";
import { pixelGrid } from "./lib/grid.js";
import { largestMagnitude, zeros } from "./lib/tensor.js";
import { widget } from "./lib/widget.js";

const SYMBOLS = { size: "N", kernel: "K", stride: "S", padding: "P", dilation: "D" };
const SUGGESTION = "Guess the output's size before you move a slider. Point at an output to see which pixels it reads.";

export default widget("geometry", SUGGESTION, ({ body, state, say, begin }) => {
  let settings, chosen;

  const input = pixelGrid({ label: "input", caption: "times a pixel is read", palette: "blue", lines: true, bar: true });
  const output = pixelGrid({
    label: "output",
    palette: "blue",
    lines: true,
    onPoint(...cell) {
      chosen = cell;
      draw();
    },
  });
  const sliders = Object.entries(SYMBOLS).map(([name, symbol]) => {
    const [min, max] = state.ranges[name];
    return slider(`${name} ${symbol}`, { min, max, value: state.start[name] }, (value) => {
      settings[name] = value;
      draw();
    });
  });
  body.append(element("div", { class: "cw-pair" }, input.element, output.element), columns("13rem", sliders));
  begin(() => {
    [settings, chosen] = [{ ...state.start }, [0, 0]];
    draw();
  });

  function draw() {
    const { size, kernel, stride, padding, dilation } = settings;
    const side = size + 2 * padding;
    const span = dilation * (kernel - 1) + 1;
    const count = Math.max(0, outputSize(size, kernel, stride, padding, dilation));
    const taps = (position) => Array.from({ length: kernel }, (_, u) => position * stride + u * dilation);

    // Rows and columns behave alike, so count the reads along one and multiply.
    const along = new Array(side).fill(0);
    for (let position = 0; position < count; position++) taps(position).forEach((tap) => along[tap]++);
    const reads = { shape: [side, side], data: Float32Array.from(along.flatMap((a) => along.map((b) => a * b))) };
    input.show(reads, largestMagnitude(reads));
    const border = { row: padding, column: padding, rows: size, kind: "cw-dashed" };

    output.element.style.visibility = count ? "" : "hidden";
    if (!count) {
      input.outline([border]);
      return say(`No output: the kernel spans ${span} pixels, but the padded input has only ${side}.`);
    }
    const [row, column] = chosen.map((index) => Math.min(index, count - 1));
    input.outline([border, ...taps(row).flatMap((i) => taps(column).map((j) => ({ row: i, column: j })))]);
    output.element.style.width = `${(100 * count) / side}%`;
    output.show(zeros([count, count]));
    output.outline([{ row, column }]);
    output.pointAt(row, column);

    const unread = size ** 2 - along.slice(padding, padding + size).filter(Boolean).length ** 2;
    say(
      `The output is ${count} × ${count}, because ⌊(${size} + 2·${padding} − ${span}) / ${stride}⌋ + 1 = ${count}. ` +
        `Output (${row}, ${column}) reads rows ${taps(row).map((i) => format(i - padding)).join(", ")} of the image.` +
        (unread ? ` ${unread} of its pixels are never read.` : ""),
    );
  }
});
