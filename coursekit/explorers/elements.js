// The text and buttons around the player, in a notebook and on a web page alike.

function element(tag, className, parent, attributes = {}) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  parent?.append(node);
  return node;
}

/** Add a row for controls. Left alone, JupyterLab would take their keys for its own shortcuts. */
function addRow(className, parent) {
  return element("div", className, parent, { "data-lm-suppress-shortcuts": "true" });
}

function addButton(text, parent, action) {
  const button = element("button", "ck-button", parent);
  button.textContent = text;
  button.onclick = action;
  return button;
}

/** Ask a question, and pass the reader's choice to `commit`. Return a function that answers it. */
function addPrediction({ question, choices, answer, because }, parent, commit) {
  const box = element("div", "ck-prediction", parent);
  const asked = element("p", "", box);
  element("b", "", asked).textContent = "Predict first. ";
  asked.append(question);
  const guesses = addRow("ck-guesses", box);
  const buttons = choices.map((choice) => addButton(choice, guesses, () => commit(choice)));
  const outcome = element("p", "", box, { role: "status" });
  return (guess) => {
    const verdict = guess === answer ? "Yes." : `Not so: ${answer}.`;
    outcome.textContent = `You said: ${guess}. ${verdict} ${because} `;
    element("span", "ck-faint", outcome).textContent = "The faint run is the one from before.";
    buttons.forEach((button) => (button.disabled = true));
  };
}
