// Talking to the server, and what all the app's pages share.
const partForms = [...document.querySelectorAll("form.part")];
const answerOf = (form) => readAnswer(form.querySelector(".fields"));
const restoreAnswer = (form, typed) => fillAnswer(form.querySelector(".fields"), typed);
partForms.forEach((form) => restoreAnswer(form, form.dataset.typed));

// The reply, or null once the student has been told what went wrong.
async function post(path, body) {
  const trouble = document.getElementById("trouble");
  let reply;
  try {
    const headers = { "Content-Type": "application/json" };
    const text = JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value);
    reply = await (await fetch(path, { method: "POST", headers, body: text })).json();
  } catch {
    reply = { error: "qgen is not running. Start it again with “qgen practice”, and keep this page open." };
  }
  if (trouble.textContent !== (reply.error ?? "")) trouble.textContent = reply.error ?? "";
  return reply.error ? null : reply;
}

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.tick) return;
  target.form.querySelectorAll("[name=modules]").forEach((box) => (box.checked = target.dataset.tick === "all"));
});

// A slow form says that it is working, and cannot be sent twice.
for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector("button:not([type])");
  const label = button.textContent;
  form.addEventListener("submit", () => Object.assign(button, { textContent: form.dataset.busy, disabled: true }));
  addEventListener("pageshow", () => Object.assign(button, { textContent: label, disabled: false }));
}
