// What follows from a list of layers: shapes, counts, receptive fields and PyTorch code.
import { outputSize } from "./lib/forward.js";

const WINDOW = ["kernel", "stride", "padding"];

/** For each kind of layer: the stem of its name, its numeric settings, and a new one's values. */
export const KINDS = {
  convolution: { stem: "conv", settings: ["channels", ...WINDOW], fresh: { channels: 16, kernel: 3, stride: 1, padding: 1, activation: "ReLU" } },
  "max pool": { stem: "pool", settings: WINDOW, fresh: { kernel: 2, stride: 2, padding: 0 } },
  "average pool": { stem: "pool", settings: WINDOW, fresh: { kernel: 2, stride: 2, padding: 0 } },
  "global average": { stem: "pool", settings: [], fresh: {} },
  dense: { stem: "fc", settings: ["units"], fresh: { units: 10, activation: "ReLU" } },
};

// Within these limits every count stays below 2^53, and so is exact.
export const MOST_LAYERS = 32;
export const LIMITS = { side: [1, 512], channels: [1, 1024], units: [1, 8192], kernel: [1, 15], stride: [1, 15], padding: [0, 7] };

/**
 * Return a step for the input and one for each layer. A step has a `name` and, unless it or an
 * earlier step has a `problem`, its `shape`, `parameters`, `macs`, and the field's `size`, `jump`
 * and `offset`.
 */
export function follow({ input, layers }) {
  const problem = outOfRange(input, ["channels", "side"]);
  const start = { shape: [input.channels, input.side, input.side], parameters: 0, macs: 0, size: 1, jump: 1, offset: 0 };
  const steps = [{ name: "input", ...(problem ? { problem } : start) }];
  const seen = {};
  for (const layer of layers) {
    const { stem } = KINDS[layer.kind];
    seen[stem] = (seen[stem] ?? 0) + 1;
    const before = steps.at(-1);
    steps.push({ name: stem + seen[stem], ...(before.shape && apply(layer, before, input.side)) });
  }
  return steps;
}

/** The parameters and MACs of all the steps that are possible. */
export function totals(steps) {
  const sum = (count) => steps.reduce((total, step) => total + (step[count] ?? 0), 0);
  return { parameters: sum("parameters"), macs: sum("macs") };
}

function outOfRange(values, settings) {
  for (const setting of settings) {
    const [least, most] = LIMITS[setting];
    const value = values[setting];
    if (!Number.isInteger(value) || value < least || value > most) {
      return `“${setting}” must be a whole number from ${least} to ${most}.`;
    }
  }
}

function obstacle({ kind, kernel, padding }, shape) {
  if (kind === "dense") return;
  if (shape.length === 1) return "it needs maps, but a dense layer has already flattened them. Move it up.";
  if (kind === "global average") return;
  if (kind !== "convolution" && padding > kernel / 2) {
    return `a padding of ${padding} is more than half of its window of ${kernel}, which PyTorch's pooling refuses.`;
  }
  if (kernel > shape[1] + 2 * padding) {
    const padded = padding ? ` (${shape[1] + 2 * padding} with padding)` : "";
    return `a window of ${kernel} does not fit in a map of ${shape[1]}${padded}. Shrink the window, or pool less before it.`;
  }
}

function apply(layer, before, pixels) {
  const problem = outOfRange(layer, KINDS[layer.kind].settings) ?? obstacle(layer, before.shape);
  if (problem) return { problem };
  const { size, jump, offset } = before;
  const [channels, side = 1] = before.shape;
  const everyCell = { size: Math.min(offset + (side - 1) * jump + size, pixels), jump: 0, offset: 0 };
  if (layer.kind === "global average") return { shape: [channels, 1, 1], parameters: 0, macs: 0, ...everyCell };
  if (layer.kind === "dense") {
    const macs = channels * side * side * layer.units;
    return { shape: [layer.units], parameters: macs + layer.units, macs, ...everyCell };
  }
  const { kernel, stride, padding } = layer;
  const cells = outputSize(side, kernel, stride, padding);
  const field = { size: size + (kernel - 1) * jump, jump: jump * stride, offset: offset - padding * jump };
  if (layer.kind !== "convolution") return { shape: [channels, cells, cells], parameters: 0, macs: 0, ...field };
  const weights = kernel * kernel * channels * layer.channels;
  return { shape: [layer.channels, cells, cells], parameters: weights + layer.channels, macs: weights * cells * cells, ...field };
}

/** The PyTorch code of a design whose `steps` have no problem. */
export function pytorch({ layers }, steps) {
  const lines = layers.flatMap((layer, index) => {
    const before = steps[index].shape;
    return [
      layer.kind === "dense" && before.length > 1 && "nn.Flatten(),",
      `nn.${construct(layer, before)},  # ${steps[index + 1].shape.join(" x ")}`,
      layer.activation && `nn.${layer.activation}(),`,
    ].filter(Boolean);
  });
  return ["from torch import nn", "", "network = nn.Sequential(", ...lines.map((line) => `    ${line}`), ")"].join("\n");
}

function construct({ kind, channels, units, kernel, stride, padding }, before) {
  if (kind === "dense") return `Linear(${before.reduce((a, b) => a * b)}, ${units})`;
  if (kind === "global average") return "AdaptiveAvgPool2d(1)";
  const usualStride = kind === "convolution" ? 1 : kernel;
  const window = `kernel_size=${kernel}${stride === usualStride ? "" : `, stride=${stride}`}${padding ? `, padding=${padding}` : ""}`;
  if (kind === "convolution") return `Conv2d(${before[0]}, ${channels}, ${window})`;
  return `${kind === "max pool" ? "Max" : "Avg"}Pool2d(${window})`;
}
