// The marking page. Python escapes all that students wrote, and keeps every mark.

function add(parent, tag, properties = {}, label = "") {
  const node = Object.assign(document.createElement(tag), properties);
  if (label) node.setAttribute("aria-label", label);
  parent.append(node);
  return node;
}

function render({ model, el }) {
  const send = (action, given = {}) => model.send({ action, ...given });
  const root = add(el, "div", { className: "ck-marking", tabIndex: 0 }, "Marking page");
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
  const button = (parent, textContent, onclick) => add(parent, "button", { textContent, onclick });
  function tickBox(parent, text, onchange) {
    const label = add(parent, "label");
    const box = add(label, "input", { type: "checkbox", onchange: () => (onchange(box.checked), root.focus()) });
    label.append(` ${text}`);
  }

  const top = add(root, "div", { className: "ck-row" });
  const question = add(top, "select", { onchange: () => (send("choose", { question: question.value }), root.focus()) }, "Question");
  tickBox(top, "Marked ones too", (everyone) => send("choose", { everyone }));
  tickBox(top, "Show names", (shown) => send("names", { shown }));
  const called = add(top, "input", { placeholder: "Find a student", onchange: () => send("choose", { called: called.value }) }, "Find a student");
  button(top, "Update the grades", () => ((said.textContent = "Grading…"), send("update")));

  const columns = add(root, "div", { className: "ck-columns" });
  const card = add(columns, "div", { className: "ck-card" });
  const side = add(columns, "div", { className: "ck-side" });
  const moves = add(side, "div", { className: "ck-row" });
  button(moves, "← Back", () => send("move", { by: -1 }));
  button(moves, "Next →", () => send("move", { by: 1 }));
  const place = add(moves, "span", { className: "ck-place" });
  const rubric = add(side, "div");
  const fresh = add(side, "div", { className: "ck-row" });
  const words = add(fresh, "input", { placeholder: "A new item" }, "A new item");
  const worth = add(fresh, "input", { className: "ck-number", placeholder: "points" }, "Its points");
  button(fresh, "Add", () => (send("edit", { key: "", text: words.value, points: worth.value }), (words.value = worth.value = ""), root.focus()));
  const total = add(add(side, "div", { className: "ck-row" }), "label", { textContent: "Mark " });
  const points = add(total, "input", { className: "ck-number ck-points", onchange: () => send("points", { text: points.value }) });
  const outOf = add(total, "span");
  const comment = add(side, "textarea", { placeholder: "A comment for the student", oninput: () => send("comment", { text: comment.value }) }, "Comment");
  add(side, "small", { textContent: "Keys: 1 to 9 give an item, 0 gives no marks, C comments, Esc leaves a box, → or N goes on, ← goes back." });
  const said = add(side, "p", { className: "ck-said", role: "status" });

  root.onkeydown = (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    if (key === "Escape" || (key === "Enter" && target.matches("input"))) return root.focus();
    if (target.matches("textarea, select, input:not([type=checkbox])") || ctrlKey || metaKey || altKey) return;
    if (/^[1-9]$/.test(key)) send("item", { number: key - 1 });
    else if (key === "0") send("points", { text: "0" });
    else if (key === "ArrowRight" || key === "n") send("move", { by: 1 });
    else if (key === "ArrowLeft") send("move", { by: -1 });
    else if (key === "c") comment.focus();
    else return;
    event.preventDefault();
  };

  let shown = {};
  function show() {
    const view = model.get("view"), isNew = view.turn !== shown.turn;
    question.replaceChildren(...view.questions.map(([value, text]) => new Option(text, value)));
    question.value = view.choice.question;
    if (view.card.html !== shown.card?.html || isNew) {
      const open = [...card.querySelectorAll("details[open] > summary")].map((each) => each.textContent);
      card.innerHTML = view.card.html ?? "<p>Nothing to mark here.</p>";
      for (const each of card.querySelectorAll("summary")) each.parentNode.open ||= open.includes(each.textContent);
    }
    place.textContent = view.place && `${view.place}: ${view.card.who}`;
    // Rows are kept while their items stay the same, so that no box loses what is being typed.
    if (view.rubric.map(([key]) => key).join() !== shown.rubric?.map(([key]) => key).join()) {
      rubric.replaceChildren();
      view.rubric.forEach(([key], number) => {
        const row = add(rubric, "div", { className: "ck-row ck-item" });
        button(row, `${number + 1}`, () => send("item", { number }));
        const onchange = () => send("edit", { key, text: text.value, points: value.value });
        const text = add(row, "input", { onchange }, `Item ${number + 1}`);
        const value = add(row, "input", { className: "ck-number", onchange }, `Points of item ${number + 1}`);
      });
    }
    const fill = (box, value) => (box !== document.activeElement || isNew) && (box.value = value ?? "");
    view.rubric.forEach(([, text, value, isGiven], number) => {
      const [key, words, worth] = rubric.children[number].children;
      key.setAttribute("aria-pressed", isGiven);
      fill(words, (words.title = text));
      fill(worth, value);
    });
    fill(points, view.card.points);
    fill(comment, view.card.comment);
    outOf.textContent = ` out of ${view.out_of}`;
    said.textContent = view.said;
    shown = view;
  }
  model.on("change:view", show);
  show();
}

export default { render };
