// A phone shows no scroll bar, so say when something is wider than the screen.
(() => {
  const notes = new WeakMap();
  let planned = false;

  function look() {
    planned = false;
    const boxes = [...document.querySelectorAll("table, pre, .figure, .display, .working, .understood, label > span:has(math), math[display=block]")];
    const widths = boxes.map((box) => box.scrollWidth > box.clientWidth + 2);
    boxes.forEach((box, at) => {
      if (widths[at] === notes.has(box)) return;
      box.classList.toggle("sideways", widths[at]);
      if (widths[at]) {
        box.tabIndex = 0; // so that arrow keys can scroll it
        notes.set(box, Object.assign(document.createElement("span"), { className: "sideways-note", textContent: "Scroll sideways for the rest →" }));
        box.after(notes.get(box));
      } else {
        notes.get(box).remove();
        notes.delete(box);
      }
    });
  }

  function plan() {
    if (!planned) requestAnimationFrame(look);
    planned = true;
  }

  new ResizeObserver(plan).observe(document.body);
  document.addEventListener("load", plan, true);
  document.addEventListener("page", plan);
})();
