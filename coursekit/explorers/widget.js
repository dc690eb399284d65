// The player as a Jupyter widget. browser.py puts elements.js, paint.js and player.js in front of it.

export default {
  render({ model, el }) {
    element("p", "ck-title", el).textContent = model.get("title");
    const commit = (guess) => {
      model.set("guess", guess);
      model.save_changes();
    };
    const reveal = model.get("prediction").question && addPrediction(model.get("prediction"), el, commit);
    const player = new Player(el);
    const message = element("p", "ck-message", el, { role: "status" });
    const updates = {
      guess: (guess) => guess && reveal(guess),
      view: (view) => player.load(view),
      stale: (stale) => player.root.classList.toggle("ck-stale", stale),
      message: (text) => (message.textContent = text),
      is_alert: (isAlert) => message.setAttribute("role", isAlert ? "alert" : "status"),
    };
    const listeners = Object.entries(updates).map(([name, update]) => [`change:${name}`, () => update(model.get(name))]);
    for (const [event, listener] of listeners) {
      model.on(event, listener);
      listener();
    }
    return () => {
      listeners.forEach(([event, listener]) => model.off(event, listener));
      player.destroy();
    };
  },
};
