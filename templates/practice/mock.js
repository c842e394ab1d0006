// A running mock exam: its clock, and saving each answer as it is typed.
(() => {
  const mock = document.getElementById("mock");
  if (!mock) return;
  const handInForm = document.getElementById("hand-in");
  const say = (id, text) => (document.getElementById(id).textContent = text);
  const storageKey = `qgen mock ${mock.dataset.started}`;
  const deadline = Date.now() + 1000 * mock.dataset.left;
  const blanks = () => partForms.filter((form) => !answerOf(form).trim()).length;
  const count = () => say("answered", `${partForms.length - blanks()} of ${partForms.length} answered`);
  let turn = Promise.resolve();
  let leaving = false;

  // What the server has not yet confirmed waits in the browser, by part, in case the server is off.
  const unsent = new Map();
  function remember(id, typed) {
    if (typed === undefined) unsent.delete(id);
    else unsent.set(id, typed);
    try {
      if (typed === undefined) localStorage.removeItem(`${storageKey} ${id}`);
      else localStorage.setItem(`${storageKey} ${id}`, typed);
    } catch {}
  }

  async function sendUnsent() {
    const sent = [...unsent];
    if (!sent.length) return true;
    const answers = {};
    for (const [id, typed] of sent) {
      const { exercise, at } = document.getElementById(id).dataset;
      (answers[exercise] ??= {})[at] = typed;
    }
    const reply = await post(`/mock/${mock.dataset.id}/answers`, answers);
    say("saving", reply ? "· saved" : "· not saved yet");
    if (!reply) return false;
    sent.filter(([id, typed]) => unsent.get(id) === typed).forEach(([id]) => remember(id));
    if (reply.ended) handInForm.submit();
    return true;
  }
  const save = () => (turn = turn.then(sendUnsent));

  async function handIn() {
    if (leaving) return;
    leaving = true;
    // Even with nothing to save, ask first: leaving for a server that is off would lose this page.
    if ((await save()) && (await post(`/mock/${mock.dataset.id}/answers`, {}))) handInForm.submit();
    else leaving = false;
  }

  function tick() {
    const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
    const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map((x) => String(Math.floor(x)).padStart(2, "0"));
    say("clock", `${left >= 3600 ? `${Number(hours)}:` : ""}${minutes}:${seconds} left`);
    document.getElementById("clock").classList.toggle("soon", left <= 300);
    if (left) save();
    else handIn();
  }

  for (const form of partForms) {
    try {
      const typed = localStorage.getItem(`${storageKey} ${form.id}`);
      if (typed !== null) {
        restoreAnswer(form, typed);
        unsent.set(form.id, typed);
      }
    } catch {}
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      focusNextPart(form);
    });
    form.addEventListener("input", () => {
      remember(form.id, answerOf(form));
      say("saving", "");
      count();
      save();
    });
  }
  handInForm.addEventListener("submit", (event) => {
    event.preventDefault();
    if (confirm(`Hand in now${blanks() ? `, with ${blanks()} left blank` : ""}?`)) handIn();
  });
  count();
  tick();
  setInterval(tick, 1000);
})();
