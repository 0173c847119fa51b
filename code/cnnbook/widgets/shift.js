import { button, element, row, slider } from "./lib/controls.js";
import { pixelGrid } from "./lib/grid.js";
import { shape } from "./lib/svg.js";
import { decode, select } from "./lib/tensor.js";
import { widget } from "./lib/widget.js";

const SIZE = 28;
const FIRST_SHIFT = 4;
const DASHES = ["none", "7 3", "2 3", "none", "7 3", "2 3"]; // so that colour is not the only cue
const SUGGESTION = "Slide the digit to the right, and see who misreads it first. Then try another digit.";

export default widget("shift", SUGGESTION, ({ body, state, say, begin }) => {
  const { classifiers, labels } = state;
  const images = decode(state.images);
  const largest = classifiers[0].curve.length - 1;
  let example, by;

  const picture = pixelGrid({ label: "shifted digit" });
  const chart = curveChart(classifiers, largest);
  const results = element("tbody");
  const headings = ["classifier", "reads", `accuracy on ${state.tested.toLocaleString("en")}`];
  const move = (value) => {
    by = value;
    show();
  };
  const turn = (step) => () => {
    example = (example + step + labels.length) % labels.length;
    show();
  };

  body.append(
    element("div", { class: "cw-race" }, picture.element, chart.element),
    row(
      slider("shift", { min: 0, max: largest, value: FIRST_SHIFT }, move),
      element("div", { class: "cw-choices" }, button("Previous digit", turn(-1)), button("Next digit", turn(1))),
    ),
    element("table", { class: "cw-answers" }, element("thead", {}, element("tr", {}, headings.map((text) => element("th", {}, text)))), results),
  );
  begin(() => {
    example = 0;
    move(FIRST_SHIFT);
  });

  function show() {
    const { shape: size, data } = select(images, example);
    const label = labels[example];
    picture.show({ shape: size, data: data.map((_, i) => (i % SIZE < by ? 0 : data[i - by])) });
    picture.setCaption(`digit ${label}, moved by ${by}`);
    chart.mark(by);
    results.replaceChildren(...classifiers.map(resultRow));
    const wrong = classifiers.filter(({ answers }) => answers[by][example] !== label);
    const verdict = wrong.length
      ? `is misread by: ${wrong.map(({ name, answers }) => `${name} (as ${answers[by][example]})`).join("; ")}`
      : "is read correctly by all";
    say(`Moved ${by} ${by === 1 ? "pixel" : "pixels"} to the right, this ${label} ${verdict}.`);
  }

  function resultRow({ name, colour, curve, answers, percents }, index) {
    const answer = answers[by][example];
    const right = answer === labels[example];
    const key = shape("svg", { viewBox: "0 0 24 8", "aria-hidden": "true" }, line("0,4 24,4", colour, index));
    return element(
      "tr",
      { class: !right && "cw-misread" },
      element("td", {}, key, name),
      element("td", {}, element("b", {}, `${right ? "✓" : "✗"} ${answer}`), ` (${percents[by][example]}%)`),
      element("td", {}, `${(100 * curve[by]).toFixed(1)}%`),
    );
  }
});

function line(points, stroke, index) {
  return shape("polyline", { points, stroke, fill: "none", "stroke-width": 2.5, "stroke-dasharray": DASHES[index] });
}

/** Accuracy against shift. `mark(shift)` puts a dot on every curve. */
function curveChart(classifiers, largest) {
  const x = (by) => 32 + (by / largest) * 258;
  const y = (share) => 158 - share * 150;
  const text = (words, at, height, anchor = "middle") => shape("text", { x: at, y: height, "text-anchor": anchor }, words);
  const rules = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    shape("path", { d: `M${x(0)} ${y(share)} H${x(largest)}` }),
    text(100 * share, 25, y(share) + 4, "end"),
  ]);
  const ticks = classifiers[0].curve.map((_, by) => text(by, x(by), 173));
  const curves = classifiers.map(({ curve, colour }, i) => line(curve.map((share, by) => [x(by), y(share)]).join(" "), colour, i));
  const marks = shape("g");
  const attributes = { viewBox: "0 0 300 192", role: "img", "aria-label": "Accuracy against shift. The table gives the values." };
  const drawing = shape("svg", attributes, rules, ticks, text("shift to the right, pixels", x(largest / 2), 188), curves, marks);
  return {
    element: element("div", { class: "cw-curves" }, element("div", { class: "cw-caption" }, "accuracy, %"), drawing),
    mark(by) {
      const dots = classifiers.map(({ curve, colour }) => shape("circle", { cx: x(by), cy: y(curve[by]), r: 4, fill: colour }));
      marks.replaceChildren(shape("path", { d: `M${x(by)} ${y(0)} V${y(1)}` }), ...dots);
    },
  };
}
