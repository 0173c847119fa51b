import { AREA, photoBuffers, rings, SIDE } from "./kernels-photo.js";
import { checkbox, choices, element, format, row, slider } from "./lib/controls.js";
import { conv } from "./lib/forward.js";
import { pixelGrid } from "./lib/grid.js";
import { mosaic } from "./lib/mosaic.js";
import { argmax, decode, largestMagnitude, reshape, select, zeros } from "./lib/tensor.js";
import { widget } from "./lib/widget.js";

const OPENING = { photo: "cat", turn: 0, grey: false };
const SUGGESTION = "Choose a kernel, then turn the photo or remove its colour. Point at the map to see the patch behind a value.";

export default widget("kernels", SUGGESTION, ({ body, state, say, begin }) => {
  const weights = decode(state.weight);
  const [count, , size] = weights.shape;
  const pictures = Array.from({ length: count }, (_, index) => stretch(select(weights, index)));
  const sources = { rings: rings() };
  const { pixels, input, load } = photoBuffers(state);
  let settings, channel, map;
  let limits; // one scale for each kernel and photo, so that a map dims when its pattern goes away
  let alive = true;

  const picker = mosaic({ label: `${state.title}'s ${count} kernels`, onPick: pick });
  const kernel = pixelGrid({ label: "kernel" });
  const patch = pixelGrid({ label: "patch" });
  const photo = pixelGrid({ label: "photo" });
  const output = pixelGrid({ label: "map", palette: "heat", bar: true, onPoint: point });
  const set = (name) => (value) => {
    settings[name] = value;
    preparePhoto();
  };
  const panels = { picker, photo, output, kernel, patch };
  for (const [area, panel] of Object.entries(panels)) panel.element.style.gridArea = area;
  body.append(
    element("div", { class: "cw-kernels" }, Object.values(panels).map((panel) => panel.element)),
    row(choices("photo", [...Object.keys(state.photos), "rings"], OPENING.photo, set("photo"))),
    row(slider("turn, degrees", { min: 0, max: 180, step: 5, value: OPENING.turn }, set("turn")), checkbox("black and white", OPENING.grey, set("grey"))),
  );
  picker.show(pictures);
  for (const panel of [photo, output, patch]) panel.show(zeros([1, 1]));
  begin(() => {
    [settings, limits, map] = [{ ...OPENING }, {}, null];
    pick(state.channel);
    preparePhoto();
  });
  for (const [name, src] of Object.entries(state.photos)) {
    const image = Object.assign(new Image(), { src });
    image.onload = () => {
      sources[name] = image;
      if (alive && name === settings.photo) preparePhoto();
    };
  }
  return () => (alive = false);

  function pick(index) {
    channel = index;
    picker.choose(channel);
    kernel.show(pictures[channel]);
    kernel.setCaption(`kernel ${channel}`);
    if (map) compute();
  }

  function preparePhoto() {
    if (!sources[settings.photo]) return; // it is still being decoded, and will call again
    load(sources[settings.photo], settings);
    photo.show(pixels);
    compute();
  }

  function respond() {
    const weight = reshape(select(weights, channel), [1, 3, size, size]);
    const scores = conv(input, { weight, stride: state.stride });
    const [{ data }, scale, bias] = [scores, state.scale[channel], state.bias[channel]];
    for (let i = 0; i < data.length; i++) data[i] = Math.max(0, scale * data[i] + bias);
    return scores;
  }

  function compute() {
    map = respond();
    const key = `${settings.photo} ${channel}`;
    limits[key] = Math.max(limits[key] ?? 0, largestMagnitude(map));
    output.show(map, limits[key]);
    output.setCaption(`map ${channel}, ${map.shape[1]} × ${map.shape[2]}`);
    const best = argmax(map);
    point(Math.floor(best / map.shape[2]), best % map.shape[2]);
  }

  function point(i, j) {
    if (!map) return;
    const [top, left] = [i, j].map((index, axis) => index * state.stride[axis] - state.padding[axis]);
    output.outline([{ row: i - 1, column: j - 1, rows: 3 }]);
    output.pointAt(i, j);
    photo.outline([{ row: top, column: left, rows: size }]);
    patch.show(cut(top, left));
    const value = format(map.data[i * map.shape[2] + j]);
    say(`Kernel ${channel} gives ${value} in row ${i}, column ${j}. The map's peak is ${format(largestMagnitude(map))}.`);
  }

  /** The pixels under the kernel. Padding is zero after normalisation: the mean colour. */
  function cut(top, left) {
    const { shape, data } = zeros([3, size, size]);
    const read = (_, index) => {
      const colour = Math.floor(index / size ** 2);
      const [y, x] = [top + (Math.floor(index / size) % size), left + (index % size)];
      const inside = Math.min(y, x) >= 0 && Math.max(y, x) < SIDE;
      return inside ? pixels.data[colour * AREA + y * SIDE + x] : state.mean[colour];
    };
    return { shape, data: data.map(read) };
  }
});

/** Rescale a kernel to run from 0 to 1, as `figures.mosaics.stretch` does. */
function stretch({ shape, data }) {
  const [low, high] = [Math.min(...data), Math.max(...data)];
  return { shape, data: data.map((weight) => (weight - low) / Math.max(high - low, 1e-6)) };
}
