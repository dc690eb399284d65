// The player on a web page, fed by recording.py. It comes after elements.js, paint.js and player.js.

/** Add a control's description, of whose HTML only the marks for a symbol are kept. */
function addDescription(html, parent) {
  for (const node of new DOMParser().parseFromString(html, "text/html").body.childNodes) {
    const isMark = ["I", "EM"].includes(node.nodeName);
    (isMark ? element(node.nodeName, "", parent) : parent).append(node.textContent);
  }
}

/** Called by each recording's script, which stands just after the explorer's still. */
window.playRecorded = (recording) => {
  const root = element("div", "ck-explorer ck-recorded");
  const still = document.currentScript.previousElementSibling;
  still.classList.add("ck-replaced");
  still.after(root);
  element("p", "ck-title", root).textContent = recording.title;
  const reveal = recording.prediction && addPrediction(recording.prediction, root, (guess) => {
    show(recording.prediction.run);
    reveal(guess);
  });
  const player = new Player(root);
  const control = element("label", "ck-controls", root);
  addDescription(recording.label, element("span", "", control));
  const slider = element("input", "", control, { type: "range", min: 0, max: recording.runs.length - 1 });
  const readout = element("output", "ck-number", control);
  // On a phone the plots would come between the machine and its slider.
  if (innerWidth < 760) player.canvas.after(control);
  const presets = element("div", "ck-presets", root);
  const others = element("p", "ck-controls ck-others", root);

  function show({ view, value, changed }) {
    const bytes = Uint8Array.from(atob(view.numbers), (letter) => letter.charCodeAt(0));
    player.load({ ...view, numbers: bytes });
    root.classList.toggle("ck-unpinned", view !== recording.prediction?.run.view);
    readout.textContent = value;
    slider.setAttribute("aria-valuetext", value);
    const number = (text) => Number(text.replace("−", "-"));
    const gaps = recording.runs.map((run) => (run.value === value ? -1 : Math.abs(number(run.value) - number(value)) || 0));
    slider.value = gaps.indexOf(Math.min(...gaps));
    others.replaceChildren();
    for (const [i, [description, setting]] of changed.entries()) {
      others.append(i ? "; " : "Other settings – ");
      addDescription(description, others);
      others.append(`${/^[−\d]/.test(setting) ? " = " : ": "}${setting}`);
    }
  }

  slider.oninput = () => show(recording.runs[slider.value]);
  for (const [name, run] of Object.entries(recording.presets)) addButton(name, presets, () => show(run));
  addButton("Reset", presets, () => show(recording.runs[recording.start]));
  show(recording.runs[recording.start]);
};
