// Show a worked solution one step at a time, with its answer last.
function stepThrough(solution) {
  const steps = [...solution.children];
  if (!solution.matches(".model")) steps.push(solution.appendChild(steps.shift()));
  const waiting = solution.matches(".model") ? [] : steps.slice(1);
  const show = (step) => {
    step.hidden = false;
    step.tabIndex = -1;
    step.focus();
  };
  waiting.forEach((step) => (step.hidden = true));
  show(steps[0]);
  if (!waiting.length) return;

  const tools = solution.appendChild(Object.assign(document.createElement("p"), { className: "tools" }));
  const addButton = (label, count) => {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
    button.append(label);
    button.addEventListener("click", () => {
      waiting.splice(0, count).reverse().forEach(show);
      if (waiting.length) button.focus();
      else tools.remove();
    });
    return tools.appendChild(button);
  };
  solution.setAttribute("aria-live", "polite");
  addButton("Next step", 1).focus();
  addButton("Show all", Infinity);
}

// After a right answer, go on to the next part that has no verdict. Says whether there is one.
function focusNextPart(part) {
  const parts = [...document.querySelectorAll("form.part")];
  const next = parts.slice(parts.indexOf(part) + 1).find((form) => !form.querySelector(".feedback, .solution"));
  const field = next?.querySelector("input, select, textarea");
  field?.focus({ preventScroll: true });
  field?.scrollIntoView({ block: "nearest" });
  return Boolean(field);
}
