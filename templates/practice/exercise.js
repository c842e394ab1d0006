// Checking, hints and solutions. The server marks; this only sends answers and places its replies.
(() => {
  const summary = document.getElementById("summary");
  if (!summary) return;
  const isPractice = document.querySelector("main.exercise");
  const kindOf = (form) => form.querySelector(".fields").dataset.kind;
  const answersOf = (forms) => Object.fromEntries(forms.filter(answerOf).map((form) => [form.dataset.at, answerOf(form)]));
  const placed = new Map();
  let turn = Promise.resolve();

  // Hints and solutions never change, and a solution may be half-way through its steps.
  function place(slot, html) {
    if (!slot || (["hint", "solution"].includes(slot.dataset.slot) && slot.children.length)) return;
    if (placed.get(slot) !== html) slot.innerHTML = html;
    placed.set(slot, html);
  }

  // One request at a time, so that replies cannot overtake each other.
  function send(form, body, then) {
    turn = turn.then(async () => {
      const reply = await post(`/question/${form.dataset.exercise}`, { part: Number(form.dataset.at), ...body });
      if (!reply) return;
      for (const other of partForms.filter(({ dataset }) => dataset.exercise === form.dataset.exercise)) {
        const { typed, ...slots } = reply.parts[other.dataset.at];
        other.dataset.typed = typed;
        for (const [name, html] of Object.entries(slots)) place(other.querySelector(`[data-slot=${name}]`), html);
        hideStaleVerdict(other);
      }
      place(summary, reply.summary);
      then();
    }).catch(reportError);
  }

  // A verdict is about the answer that was checked, not about one typed since.
  function hideStaleVerdict(form) {
    const changed = isPractice && kindOf(form) !== "written" && answerOf(form).trim() !== form.dataset.typed;
    form.querySelector("[data-slot=verdict]").hidden = changed;
  }

  function moveOn(form) {
    const next = document.getElementById("next");
    if (next) next.focus({ preventScroll: true });
    else if (!focusNextPart(form)) document.getElementById("check-all")?.focus();
  }

  const ACTIONS = {
    hint: (form) => send(form, { action: "hint" }, () => form.querySelector(".hint").focus()),
    solution(form) {
      const answers = kindOf(form) === "written" ? answersOf([form]) : {};
      send(form, { action: "solution", answers }, () => {
        const solution = form.querySelector(".solution");
        if (!solution.querySelector("[tabindex]")) stepThrough(solution);
      });
    },
    mark(form) {
      const met = [...form.querySelectorAll(".rubric input:checked")].map((box) => Number(box.value));
      send(form, { action: "mark", met }, () => (isPractice ? moveOn(form) : form.querySelector("[data-slot=verdict]").focus()));
    },
  };

  for (const form of partForms) {
    form.addEventListener("click", ({ target }) => ACTIONS[target.dataset.action]?.(form));
    form.addEventListener("input", () => hideStaleVerdict(form));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!isPractice || kindOf(form) === "written") return;
      if (!answerOf(form).trim()) return form.querySelector("input, select").focus();
      // Earlier numbers go along, so that a slip in them can be followed through.
      const earlier = partForms.slice(0, form.dataset.at).filter((other) => ["number", "vector"].includes(kindOf(other)));
      send(form, { action: "check", answers: answersOf([...earlier, form]) }, () => {
        form.querySelector(".feedback")?.scrollIntoView({ block: "nearest" });
        if (form.querySelector(".feedback:is(.correct, .follow-through)")) moveOn(form);
      });
    });
  }

  summary.addEventListener("click", ({ target }) => {
    if (target.id !== "check-all") return;
    send(partForms[0], { action: "check", answers: answersOf(partForms) }, () => {
      const open = partForms.find((form) => !form.querySelector(".feedback:is(.correct, .follow-through), .solution"));
      (open?.querySelector("input, select, textarea") ?? summary.querySelector("button")).focus();
    });
  });
  // Without scrolling, since the question is read from its top; and not where a keyboard would pop up.
  if (isPractice && matchMedia("(pointer: fine)").matches) {
    (document.getElementById("next") ?? partForms[0].querySelector("input, select, textarea")).focus({ preventScroll: true });
  }
})();
