import { button, choices, element, row } from "./lib/controls.js";
import { decodeNetwork, forward, softmax } from "./lib/forward.js";
import { pixelGrid } from "./lib/grid.js";
import { drawingPad } from "./lib/pad.js";
import { prepare } from "./lib/strokes.js";
import { largestMagnitude, zeros } from "./lib/tensor.js";
import { widget } from "./lib/widget.js";

const DIGITS = [...Array(10).keys()];
const SUGGESTION = "Write a digit, of any size, anywhere on the pad. Then ask the network as it was at an earlier epoch.";
const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export default widget("draw", SUGGESTION, ({ body, state, say, begin }) => {
  const networks = state.networks.map(decodeNetwork);
  const epochNames = state.accuracies.map((share, epoch) => `${epoch || "untrained"} (${percent(share, 1)})`);
  const blank = zeros([1, 28, 28]);
  let epoch, image;

  const pad = drawingPad((strokes) => {
    image = strokes.length ? prepare(strokes) : null;
    read();
  });
  const input = pixelGrid({ label: "input", caption: "input, 28 × 28" });
  const bars = probabilityBars();
  const first = forward(networks[0], blank);
  // A convolution's maps are shown once, after the ReLU that follows it.
  const layers = networks[0]
    .filter(({ name, type }, i, all) => first[name].shape.length === 3 && !(type === "conv" && all[i + 1]?.type === "relu"))
    .map(({ name }) => layerOfMaps(name, first[name].shape));
  const examples = Object.entries(state.examples);
  const chooseEpoch = (name) => {
    epoch = epochNames.indexOf(name);
    read();
  };

  body.append(
    element("div", { class: "cw-desk" }, pad.element, input.element, bars.element),
    element("div", { class: "cw-pad-keys" }, pad.keys),
    row(
      element("div", { class: "cw-choices" }, button("Clear", pad.clear), button("Undo", pad.undo)),
      element("div", { class: "cw-choices" }, examples.map(([name, strokes]) => button(name, () => pad.showExample(strokes)))),
    ),
    row(choices("epochs (test accuracy)", epochNames, epochNames.at(-1), chooseEpoch)),
    element("div", { class: "cw-sheets" }, layers.map((layer) => layer.element)),
  );
  begin(() => {
    epoch = networks.length - 1;
    pad.showExample(examples[0][1]);
  });

  function read() {
    const results = image && forward(networks[epoch], image);
    input.show(image ?? blank);
    layers.forEach((layer) => layer.show(results?.[layer.name]));
    const ranked = bars.show(results?.output);
    if (!ranked) return say("The pad is empty, so there is nothing to read.");
    const [best, second] = ranked.map(({ digit, probability }) => `${digit} (${percent(probability)})`);
    const when = epoch ? `After ${epoch} ${epoch === 1 ? "epoch" : "epochs"}` : "Untrained";
    say(`${when}, the network reads ${best}. Its second choice is ${second}.`);
  }
});

/** Ten bars. `show(logits)` returns the digits, likeliest first; with no logits it empties them. */
function probabilityBars() {
  const lines = DIGITS.map((digit) => {
    const [bar, value] = [element("i"), element("span")];
    return { bar, value, line: element("div", {}, element("b", {}, digit), element("span", {}, bar), value) };
  });
  const chart = element("div", { class: "cw-odds" }, lines.map(({ line }) => line));
  return {
    element: element("div", {}, element("div", { class: "cw-caption" }, "probabilities"), chart),
    show(logits) {
      chart.tensor = logits;
      const probabilities = logits && softmax(logits).data;
      const ranked = logits && DIGITS.map((digit) => ({ digit, probability: probabilities[digit] }));
      ranked?.sort((a, b) => b.probability - a.probability);
      lines.forEach(({ bar, value, line }, digit) => {
        bar.style.transform = `scaleX(${probabilities?.[digit] ?? 0})`;
        value.textContent = logits ? percent(probabilities[digit]) : "";
        line.classList.toggle("cw-best", digit === ranked?.[0].digit);
      });
      return ranked;
    },
  };
}

/** All the maps of one layer, on one colour scale. One canvas is far quicker than one a map. */
function layerOfMaps(name, shape) {
  const [count, height, width] = shape;
  const across = Math.min(count, 8);
  const down = Math.ceil(count / across);
  const caption = `${name}: ${count} maps of ${height} × ${width}`;
  const grid = pixelGrid({ label: `${name} maps`, caption, palette: "heat", bar: true });
  const attributes = { class: down > 1 ? "cw-sheet" : "cw-sheet cw-one-row", style: `--across: ${across}; --down: ${down}` };
  return {
    name,
    element: element("div", attributes, grid.element),
    show({ data } = zeros(shape)) {
      const sheet = zeros([down * height, across * width]);
      for (let map = 0; map < count; map++) {
        for (let i = 0; i < height; i++) {
          const from = (map * height + i) * width;
          const to = ((Math.floor(map / across) * height + i) * across + (map % across)) * width;
          sheet.data.set(data.subarray(from, from + width), to);
        }
      }
      grid.show(sheet, largestMagnitude(sheet));
    },
  };
}
