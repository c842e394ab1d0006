// The self-checking page: buttons, feedback, and a total that survives a reload.
const paper = document.getElementById("paper");
const key = JSON.parse(document.getElementById("key").textContent);
const forms = [...paper.querySelectorAll("form.part")];
const storageKey = `qgen practice ${paper.dataset.code}`;
const figure = (points) => String(Math.round(points * 100) / 100);
const copyOf = (root, name) => root.querySelector(`template[data-name="${name}"]`).content.cloneNode(true);
// By part: the answer in its fields, and the one that was last checked or the mark given to oneself.
let work = {};

function keep() {
  // Some browsers forbid storage on file:// pages; the page then works without it.
  try { localStorage.setItem(storageKey, JSON.stringify(work)); } catch {}
}

function showVerdict(form) {
  const { checked, own } = work[form.dataset.label] ?? {};
  const rules = key[form.dataset.label];
  const slot = form.querySelector(".verdict-slot");
  const result = own === undefined
    ? judge(checked ?? "", rules)
    : { verdict: own >= rules.points ? "correct" : "wrong", credit: own / rules.points, note: "By your own marking." };
  const { verdict, credit, note, mistake } = result;
  form.dataset.points = credit * rules.points;
  slot.replaceChildren();
  if (verdict === "blank") return;
  const box = copyOf(document, ["wrong", "mistake"].includes(verdict) ? (credit ? "partly" : "wrong") : verdict).firstElementChild;
  if (verdict !== "unchecked") box.querySelector(".score").append(`${figure(credit * rules.points)} of ${figure(rules.points)}`);
  if (note) box.appendChild(document.createElement("p")).append(note);
  if (verdict === "mistake") box.append(copyOf(form, `mistake-${mistake}`));
  slot.append(box);
}

function showTotal() {
  const points = forms.reduce((sum, form) => sum + Number(form.dataset.points), 0);
  const unchecked = paper.querySelectorAll(".feedback.unchecked").length;
  document.getElementById("points").textContent = figure(points);
  document.getElementById("unchecked").textContent = unchecked ? `, ${unchecked} not checked` : "";
}

function update(form, changes) {
  work[form.dataset.label] = { ...work[form.dataset.label], ...changes };
  keep();
}

function mark(form, changes = { checked: readAnswer(form.querySelector(".fields")) }) {
  update(form, changes);
  showVerdict(form);
  showTotal();
}

function reveal(form, name) {
  const slot = form.querySelector(`.${name}-slot`);
  slot.replaceChildren(copyOf(form, name));
  return slot.firstElementChild;
}

const ACTIONS = {
  hint: (form) => reveal(form, "hint").focus(),
  solution: (form) => stepThrough(reveal(form, "solution")),
  mark(form) {
    const ticked = [...form.querySelectorAll(".rubric input:checked")];
    mark(form, { own: ticked.reduce((sum, box) => sum + Number(box.dataset.points), 0) });
  },
};
const isWritten = (form) => key[form.dataset.label].expect.kind === "written";

try { work = JSON.parse(localStorage.getItem(storageKey)) ?? {}; } catch {}
for (const form of forms) {
  const fields = form.querySelector(".fields");
  fillAnswer(fields, work[form.dataset.label]?.typed ?? "");
  showVerdict(form);
  fields.addEventListener("input", () => {
    update(form, { typed: readAnswer(fields) });
    if (!isWritten(form)) mark(form, { checked: "" });
  });
  form.addEventListener("click", ({ target }) => ACTIONS[target.dataset.action]?.(form));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (isWritten(form)) return;
    mark(form);
    if (form.querySelector(".feedback.correct")) focusNextPart(form);
  });
}
showTotal();

document.getElementById("check-all").addEventListener("click", () => forms.filter((form) => !isWritten(form)).forEach((form) => mark(form)));
document.getElementById("start-over").addEventListener("click", () => {
  if (!confirm("Clear all your answers?")) return;
  work = {};
  keep();
  location.reload();
});
