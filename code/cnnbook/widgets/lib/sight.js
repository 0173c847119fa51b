// Redraw the parts of a tall widget that are in the window first, and the others a frame later.

/** `whole` is marked busy while any of its watched parts waits. */
export function sightFirst(whole) {
  const unseen = new WeakSet();
  const waiting = new Map(); // only a part's latest work matters
  const watcher = new IntersectionObserver(
    (entries) => entries.forEach(({ target, isIntersecting }) => (isIntersecting ? unseen.delete(target) : unseen.add(target))),
    { rootMargin: "32px" }, // an edit may shift the parts a little
  );

  function finish() {
    waiting.forEach((work) => work());
    waiting.clear();
    whole.ariaBusy = null;
  }

  return {
    watch: (part) => watcher.observe(part),
    forget: (part) => watcher.unobserve(part),
    finish,

    redraw(part, work) {
      if (!unseen.has(part)) {
        waiting.delete(part);
        return work();
      }
      if (!waiting.size) {
        whole.ariaBusy = true;
        requestAnimationFrame(() => setTimeout(finish));
      }
      waiting.set(part, work);
    },
  };
}
