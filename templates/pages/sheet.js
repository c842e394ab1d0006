// Keep a paper's answers across reloads, and save them as an answer sheet.
const sheet = document.getElementById("sheet");
const parts = [...sheet.querySelectorAll(".fields")];
const storageKey = `qgen ${sheet.dataset.code}`;
const answers = () => parts.map((fields) => [fields.dataset.part, readAnswer(fields)]);

// Some browsers forbid storage on file:// pages; the page then works without it.
try {
  JSON.parse(localStorage.getItem(storageKey) ?? "[]").forEach(([, answer], at) => fillAnswer(parts[at], answer));
  sheet.addEventListener("input", () => localStorage.setItem(storageKey, JSON.stringify(answers())));
} catch {}
sheet.addEventListener("submit", (event) => event.preventDefault());

function cell(text) {
  // The apostrophe stops a spreadsheet from running the cell; qgen grade removes it.
  const guarded = /^['\s]*[=+\-@]/.test(text) && !/^-[\d.]+$/.test(text) ? `'${text}` : text;
  return `"${guarded.replaceAll('"', '""')}"`;
}

document.getElementById("save").addEventListener("click", () => {
  const student = sheet.dataset.student || document.getElementById("student").value.trim();
  const rows = [
    ["student", "part", "answer", "variant"],
    ...answers().map((row) => [student, ...row, sheet.dataset.code]),
  ];
  const lines = rows.map((row) => row.slice(student ? 0 : 1).map(cell).join(",") + "\r\n");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  link.download = student ? `answers-${student.replace(/[^\p{L}\p{N}]+/gu, "-")}.csv` : "answers.csv";
  link.click();
  const blanks = answers().filter(([, answer]) => !answer.trim()).map(([label]) => label);
  document.getElementById("saved").textContent =
    `Saved as ${link.download}.` + (blanks.length ? ` Left blank: ${blanks.join(", ")}.` : "");
});
