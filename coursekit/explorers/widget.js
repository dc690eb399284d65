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
    const message = element("p", "ck-message", player.root, { role: "status" });
    el.classList.add("ck-top");
    let timer;
    player.onseek = () => {
      clearTimeout(timer);
      timer = setTimeout(() => (model.set("moment", player.moment), model.save_changes()), 200);
    };
    // Where there is room, the sliders go right under the machine, and the plots beside both.
    const widths = new ResizeObserver(() => {
      const explorer = el.closest(".ck-explorer"), hasTwo = el.querySelector(".ck-paired, .ck-steps");
      explorer?.classList.toggle("ck-wide", Boolean(hasTwo) && explorer.clientWidth >= 720);
    });
    widths.observe(el);
    const updates = {
      guess: (guess) => guess && reveal(guess),
      has_first_run: (isShown) => el.classList.toggle("ck-unpinned", !isShown),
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
      widths.disconnect();
      player.destroy();
    };
  },
};
